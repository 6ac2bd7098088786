// Package bench measures cif against other libraries and programs. It is a
// module of its own, so that embedders do not inherit them.
package bench
