package httpfetch

import (
	"net/url"

	"github.com/cif/cif/internal/robots"
)

// ReadRobots implements [cif.RobotsReader], with the rules for "cif" or else for "*".
func (*Fetcher) ReadRobots(text []byte) (allows func(*url.URL) bool, err error) {
	rules, err := robots.Parse(text)
	if err != nil {
		return nil, err
	}
	return rules.Allows, nil
}
