// Package e2e tests a monitor with the real adapters, against servers on loopback.
package e2e
