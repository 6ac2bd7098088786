package offer

import (
	"strings"

	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/value"
)

// Code writes or reads the offer.
func (o *Offer) Code(c *pack.Codec) {
	c.String(&o.Name)
	o.Price.code(c)
	c.String(&o.Currency)
	pack.Int(c, &o.Availability)
	c.String((*string)(&o.Source))
	c.Require(o.Availability <= value.Preorder)
}

// Code writes or reads the price.
func (p *Price) Code(c *pack.Codec) {
	p.Amount.code(c)
	c.String(&p.Currency)
}

func (a *Amount) code(c *pack.Codec) {
	c.String((*string)(a))
	c.Require(strings.Trim(string(*a), "0123456789.") == "")
}

// Code writes or reads the reader.
func (r *TextReader) Code(c *pack.Codec) {
	c.String(&r.Language)
	c.Flags(&r.Data)
	pack.Int(c, &r.PriceColumn)
	pack.Int(c, &r.StockColumn)
}
