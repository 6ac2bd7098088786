package layout

// A Type is the label of a block or a section.
type Type uint8

// The types. Their numbers are stored in states.
const (
	Content Type = iota
	Hero
	Features
	Pricing
	CTA
	Enterprise
	Testimonials
	Announcement
	Navigation
	Footer
	Sidebar
	Ad
	Consent
	NumTypes
)

var typeNames = [NumTypes]string{
	"content", "hero", "features", "pricing", "cta", "enterprise", "testimonials", "announcement",
	"navigation", "footer", "sidebar", "ad", "consent",
}

func (t Type) String() string { return typeNames[t] }

// Main reports whether the type is part of the main content.
func (t Type) Main() bool { return t < Announcement }

// Strategic reports whether the type carries a company's offer.
func (t Type) Strategic() bool { return t != Content && t != Testimonials && t <= Announcement }
