// Package health tells a page from what servers send in its place: bot checks,
// waiting rooms, sign-in forms, error pages, empty shells and cut-off downloads.
//
// Each rule names a fault and says for how long it is held against a page. A
// page that may be real is never refused for ever.
package health

// A Fault is why a capture is no version of the page. The empty Fault is none.
type Fault string

// The faults.
const (
	BotCheck  Fault = "bot_check"
	SignIn    Fault = "sign_in"
	ErrorPage Fault = "error_page"
	Empty     Fault = "empty"
	Shell     Fault = "script_shell"
	Truncated Fault = "truncated"
	Collapsed Fault = "collapsed"
)

// History is how a capture compares with the accepted version.
type History struct {
	// Size is the length of the accepted content, and Lost how much of it is gone.
	// Gained is the length of the text that is new.
	Size, Lost, Gained int
	// WasComplete says that the last capture closed its elements.
	WasComplete bool
	// Collapses counts the collapsed captures since then.
	Collapses int
	Memory    Memory
}

// A hold is for how long a rule refuses a page.
type hold uint8

const (
	// always is for what cannot be the page.
	always hold = iota
	// untilEdited is for what is the page only if someone keeps it up to date,
	// and only if the URL has never shown anything else.
	untilEdited
	// long and short are for what may be the page. They end after so many
	// refusals, or as soon as the refused page is edited.
	long
	short
)

const (
	// shortRefusals outlast a hiccup, and longRefusals a night's maintenance
	// for a page that is checked every hour.
	shortRefusals, longRefusals = 2, 12
)

// A rule is one sign that a capture is not the page.
type rule struct {
	name  string
	fault Fault
	hold  hold
	holds func(*capture) bool
}

// pageRules read any page. They are tried in order.
var pageRules = []rule{
	{"scripts and no text", Shell, always, func(c *capture) bool { return c.Total == 0 && c.Scripted }},
	{"no text", Empty, always, func(c *capture) bool { return c.Total == 0 }},
	{"cut off after the content", Truncated, short, (*capture).isCutOffLate},
	{"cut off", Truncated, long, (*capture).isCutOff},
}

// standInRules read a brief page that has little of the accepted content.
var standInRules = []rule{
	{"challenge", BotCheck, always, (*capture).isChallenge},
	{"waiting room", BotCheck, always, (*capture).isWaitingRoom},
	{"sign-in form", SignIn, untilEdited, (*capture).isSignIn},
	{"placeholder", Shell, always, (*capture).isPlaceholder},
	{"asks for scripts", Shell, untilEdited, (*capture).asksForScripts},
	{"notice of failure", ErrorPage, long, (*capture).isFailure},
}

// partRules read a page of which a part may be missing.
var partRules = []rule{
	{"still loading", Shell, long, (*capture).isStillLoading},
}

// A capture is a page and its history.
type capture struct {
	*Page
	past History
	// lines are the title and then the content, in lower case. They are set
	// for standInRules.
	lines []string
}

// Check judges a capture. h is zero for a new URL.
//
// Wording alone never condemns a page that keeps its content, since a status
// page may well say "service unavailable".
func Check(p *Page, h History) Fault {
	if p.Data && p.Total > 0 {
		return ""
	}
	c := &capture{Page: p, past: h}
	r := c.firstRule()
	if r != nil && c.isHeld(r.hold) {
		return r.fault
	}
	if r == nil && c.hasCollapsed() && h.Collapses < shortRefusals {
		return Collapsed
	}
	return ""
}

// firstRule returns the rule that holds, or nil. A page that has outlasted the
// hold of one rule is still subject to the later tables.
func (c *capture) firstRule() *rule {
	if r := c.find(pageRules); r != nil && c.isHeld(r.hold) {
		return r
	}
	if c.mayStandIn() {
		c.lines = lowerLines(c.Page)
		if r := c.find(standInRules); r != nil {
			return r
		}
	}
	return c.find(partRules)
}

func (c *capture) find(rules []rule) *rule {
	for i := range rules {
		if rules[i].holds(c) {
			return &rules[i]
		}
	}
	return nil
}

func (c *capture) isHeld(h hold) bool {
	m := c.past.Memory
	switch h {
	case untilEdited:
		return c.replaces() || !m.Edited(c.Page)
	case long:
		return m.refusals < longRefusals && !m.Edited(c.Page)
	case short:
		return m.refusals < shortRefusals
	}
	return true
}

// replaces reports whether the URL has had other content.
func (c *capture) replaces() bool { return c.past.Size > 0 }

// oneLine is more content, in bytes, than a page has that shows a single value.
const oneLine = brief / 4

// mayStandIn reports whether the page is brief and has little of what was accepted.
func (c *capture) mayStandIn() bool {
	hasChangedItsLine := c.past.Size < oneLine && c.past.Lost < c.past.Size && !c.asksPassword
	return c.Size <= brief && c.past.isMostlyLost() && !hasChangedItsLine
}

// isMostlyLost reports whether four fifths of the accepted content are gone.
// That holds for a new URL too, which has none to keep. A page that keeps more is
// still the page, whatever it says of errors or of signing in.
func (h History) isMostlyLost() bool { return 5*h.Lost >= 4*h.Size }

// hasCollapsed reports whether the content is less than a tenth of what it was,
// and is not a list that has emptied.
func (c *capture) hasCollapsed() bool {
	return c.mayStandIn() && 10*c.Size < c.past.Size && !c.hasEmptied()
}

// hasEmptied reports whether the page keeps its headline, and either says
// something new under it or has no script that could still fill it.
func (c *capture) hasEmptied() bool {
	mayKeepHeadline := c.headline != "" && !c.past.Memory.known // the first format did not store it
	return (c.keepsHeadline() || mayKeepHeadline) && (c.past.Gained > 0 || !c.Scripted)
}
