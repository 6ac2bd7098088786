package cif

// An Offer is what the page's own product costs.
type Offer struct {
	Name string `json:"name,omitempty"`
	// Price is an exact decimal amount, such as "129.99".
	Price string `json:"price,omitempty"`
	// Currency is an ISO 4217 code, or empty if the page leaves it open.
	Currency     string       `json:"currency,omitempty"`
	Availability Availability `json:"availability,omitempty"`
	// Source is the part of the page that states the offer.
	Source string `json:"source,omitempty"`
}

// An Availability says whether a product is to be had. It is empty if unknown.
type Availability string

// A PriceChange holds both amounts of an edit that changes a price.
type PriceChange struct {
	// Before and After are exact decimal amounts.
	Before   string `json:"before"`
	After    string `json:"after"`
	Currency string `json:"currency,omitempty"`
}
