package eval

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/publicsuffix"
)

// A Split divides series into those to choose a setting on, and those to report on.
type Split struct{ Choosing, HeldOut Side }

// A Side is some sites, and the paths of their series.
type Side struct{ Sites, Paths []string }

// SplitBySite holds out a share of the sites, and leaves at least one on each side.
// A site is the registrable domain of a series' URL, so www.example.com and
// shop.example.com stay together. The same sites always split in the same way.
func SplitBySite(paths []string, share float64) (Split, error) {
	if isShare := 0 < share && share < 1; !isShare {
		return Split{}, fmt.Errorf("the share of sites to hold out is %v, and must be above 0 and below 1", share)
	}
	bySite := map[string][]string{}
	for _, path := range paths {
		s, _, err := Open(path)
		if err != nil {
			return Split{}, err
		}
		site := siteOf(s.url)
		if site == "" {
			return Split{}, fmt.Errorf(`%s: its site is unknown; give its %s a "url" such as "https://example.com/"`, path, manifestName)
		}
		bySite[site] = append(bySite[site], path)
	}
	// By hash, since neighbours in the alphabet are often of one kind.
	sites := slices.SortedFunc(maps.Keys(bySite), func(a, b string) int {
		return cmp.Compare(xxhash.Sum64String(a), xxhash.Sum64String(b))
	})
	if len(sites) < 2 {
		return Split{}, fmt.Errorf("holding out needs series of two sites or more, and these have only %q", sites)
	}
	held := min(max(int(math.Round(share*float64(len(sites)))), 1), len(sites)-1)
	return Split{Choosing: sideOf(sites[held:], bySite), HeldOut: sideOf(sites[:held], bySite)}, nil
}

func sideOf(sites []string, bySite map[string][]string) Side {
	side := Side{Sites: slices.Sorted(slices.Values(sites))}
	for _, site := range side.Sites {
		side.Paths = append(side.Paths, bySite[site]...)
	}
	return side
}

// siteOf returns "" for an address with no host.
func siteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil { // a number, or a name such as localhost
		return host
	}
	return domain
}
