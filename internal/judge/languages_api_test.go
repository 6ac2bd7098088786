package judge_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/value"
)

// intlSpellings are what testdata/languages/generate.mjs had JavaScript write.
type intlSpellings struct {
	Visits    []time.Time
	Amounts   []int
	Languages map[string]struct {
		Currency             string
		Ages, Stamps, Prices map[string][]string // by style
	}
}

func loadIntl(t *testing.T) (all intlSpellings) {
	t.Helper()
	data, err := os.ReadFile("../../testdata/languages/intl.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &all))
	require.GreaterOrEqual(t, len(all.Languages), 30)
	return all
}

// alertsInLanguage shows each text in a page made by the format, at the time of
// the same place in visits, and returns the texts that alert.
func alertsInLanguage(t *testing.T, tag, format string, texts []string, visits []time.Time) (alerts []string) {
	t.Helper()
	det := ciftest.Detector(t, cif.Options{})
	var state cif.State
	for i, text := range texts {
		c := ciftest.Capture(`<html lang="` + tag + `"><body>` + fmt.Sprintf(format, text))
		c.Time = ciftest.Start.Add(time.Duration(i) * time.Hour)
		if visits != nil {
			c.Time = visits[i]
		}
		result, next, err := det.Detect(ciftest.Background, state, c)
		require.NoError(t, err)
		if result.Changed {
			alerts = append(alerts, text)
		}
		state = next
	}
	return alerts
}

const lineInContent = "<main><h1>Notice board</h1><p>%s</p>" + ciftest.Prose + "</main>"

func TestAgesAreQuietInEveryLanguage(t *testing.T) {
	for tag, language := range loadIntl(t).Languages {
		atOnce := slices.Repeat([]time.Time{ciftest.Start}, len(language.Ages["long"])) // so that none lasts, and then leaps
		for style, ages := range language.Ages {
			assert.Empty(t, alertsInLanguage(t, tag, lineInContent, ages, atOnce), "%s, %s", tag, style)
		}
		assert.Empty(t, alertsInLanguage(t, "", lineInContent, language.Ages["long"], atOnce), "%s with no tag", tag)
	}
}

func TestStampsOfTheVisitAreQuietInEveryLanguage(t *testing.T) {
	all := loadIntl(t)
	const week = 7 * 24 * time.Hour
	otherTimes := []time.Time{all.Visits[0].Add(week + 10*time.Minute), all.Visits[1].Add(3*week + 137*time.Minute)}
	for tag, language := range all.Languages {
		for style, stamps := range language.Stamps {
			assert.Empty(t, alertsInLanguage(t, tag, lineInContent, stamps, all.Visits), "%s, %s: %s", tag, style, stamps[0])
			assert.Equal(t, stamps[1:2], alertsInLanguage(t, tag, lineInContent, stamps[:2], otherTimes), "%s: not the visit's", tag)
		}
		assert.Empty(t, alertsInLanguage(t, "", lineInContent, language.Stamps["long"], all.Visits), "%s with no tag", tag)
	}
}

func TestAPriceInABuyBoxAlertsInEveryLanguage(t *testing.T) {
	const buyBox = `<main><h1>Oar</h1>` + ciftest.Prose + `</main><aside><p>%s</p><button>+</button></aside>`
	all := loadIntl(t)
	for tag, language := range all.Languages {
		for _, prices := range language.Prices {
			assert.Equal(t, prices[1:], alertsInLanguage(t, tag, buyBox, prices, nil), tag)
			for i, price := range prices {
				text := ciftest.Normalize(t, ciftest.Capture(price), cif.Options{}).Blocks()[0].Text
				found := value.Prices(text, tag)
				if assert.Len(t, found, 1, "%s: %s", tag, text) {
					assert.Equal(t, strconv.Itoa(all.Amounts[i]), strings.TrimSuffix(found[0].Amount, ".00"), text)
					assert.Equal(t, language.Currency, found[0].Likely, "%s: %s", tag, text)
				}
			}
		}
	}
}
