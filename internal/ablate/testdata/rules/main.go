// This program has a rule of each kind.
package main

import "fmt"

type counter int

func (c *counter) step() { *c++ }

func isEven(n int) bool { return n%2 == 0 }

func half(n int) (result int, isWhole bool) { return n / 2, n%2 == 0 }

func main() {
	var c counter
	c.step()
	result, isWhole := half(4)
	fmt.Println(c, isEven(4), result, isWhole)
}
