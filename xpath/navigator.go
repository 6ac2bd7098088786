package xpath

import (
	"context"

	"github.com/antchfx/htmlquery"
	"github.com/antchfx/xpath"
)

// A navigator walks a tree until its context ends, and then panics. Every loop
// of an evaluation copies it, moves it or reads a value, so those look.
type navigator struct {
	htmlquery.NodeNavigator
	ctx context.Context
}

func (n *navigator) check() {
	if err := n.ctx.Err(); err != nil {
		panic(err)
	}
}

func (n *navigator) Copy() xpath.NodeNavigator {
	n.check()
	return new(*n)
}

func (n *navigator) MoveTo(other xpath.NodeNavigator) bool {
	o, ok := other.(*navigator)
	return ok && n.NodeNavigator.MoveTo(&o.NodeNavigator)
}

func (n *navigator) MoveToNext() bool {
	n.check()
	return n.NodeNavigator.MoveToNext()
}

func (n *navigator) MoveToPrevious() bool {
	n.check()
	return n.NodeNavigator.MoveToPrevious()
}

func (n *navigator) Value() string {
	n.check()
	return n.NodeNavigator.Value()
}
