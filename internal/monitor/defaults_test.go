package monitor_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/testenv"
)

var (
	post    = &cif.Access{Body: "day=today"}
	notices = []string{
		"The gate is being painted", "Soup returns to our galley", "Mind the loose pontoon",
		"Volunteers wanted for rescue duty", "Swans are nesting by the slip", "We close for good",
		"Collect your boats this week",
	}
)

func TestANoticeThatIsNewOnEachCheckAlwaysAlerts(t *testing.T) {
	for name, access := range map[string]*cif.Access{"GET": nil, "POST": post} {
		w := newDefaultWorld(t, "<p>Nothing to say yet")
		w.target.Access = access
		w.check()
		for _, notice := range notices {
			w.serve("<p>" + notice)
			r := w.check()
			assert.True(t, r.Changed, "%s: %s", name, notice)
			assert.Contains(t, fmt.Sprint(r.Diff), notice, name)
		}
	}
}

func TestANoticeIsNotMutedWhileRefetchesFail(t *testing.T) {
	w, hasAnswered := newDefaultWorld(t, "<p>Nothing to say yet"), false
	w.check()
	w.monitor.Fetcher = fetcherFunc(func(cif.Request) (cif.Capture, error) {
		if hasAnswered {
			return cif.Capture{Status: http.StatusTooManyRequests}, nil
		}
		hasAnswered = true
		return ciftest.Capture(w.fetched()), nil
	})
	for _, notice := range notices {
		w.serve("<p>" + notice)
		hasAnswered = false
		assert.Contains(t, fmt.Sprint(w.check().Diff), notice)
	}
}

func TestANoticeIsNotMutedBesideAPriceThatMoves(t *testing.T) {
	w := newDefaultWorld(t, "<p>Nothing to say yet<h2>Fee</h2><p>£9")
	w.check()
	for n, notice := range notices {
		w.serve(fmt.Sprint("<p>", notice, "<h2>Fee</h2><p>£", 10+n))
		assert.Contains(t, fmt.Sprint(w.check().Diff), notice)
	}
}

func TestAnIDOfAPostIsStillLearned(t *testing.T) {
	w, g := newDefaultWorld(t, ""), ciftest.NewGenerator(1)
	w.target.Access = post
	w.fetched = func() string { return ciftest.Site(fmt.Sprintf("<p>Batch %x", g.Uint64())) }
	for range 5 {
		w.check()
	}
	assert.Equal(t, []cif.Reason{cif.ReasonChaotic}, ciftest.Reasons(w.check()))
}

func TestWhichRequestsAreRefetched(t *testing.T) {
	for name, c := range map[string]struct {
		access          *cif.Access
		refetches, want int
	}{
		"by default":    {nil, 0, 3},
		"turned off":    {nil, -1, 1},
		"a PUT":         {&cif.Access{Method: "put", Body: "a=1"}, 0, 3},
		"a body":        {post, 2, 1},
		"a PATCH":       {&cif.Access{Method: "PATCH"}, 2, 1},
		"a click":       {&cif.Access{Steps: []cif.Step{{Click: "#order"}}}, 2, 1},
		"a cookie wall": {&cif.Access{Steps: []cif.Step{{Click: "#accept", Optional: true}}}, 0, 3},
	} {
		w := newDefaultWorld(t, "<p>£5")
		w.monitor.Refetches, w.target.Access = c.refetches, c.access
		assert.Equal(t, c.want, requests(w.check()), name)
	}
}

func requests(r cif.Result) int { return r.Usage.Fetches + r.Usage.Renders }

func TestAPostIsSentOnceACheck(t *testing.T) {
	for name, change := range map[string]func(*world){
		"a shell":        func(w *world) { w.fetched = always(shell) },
		"a switch":       func(w *world) { w.target.Render = true },
		"a large change": func(w *world) { w.monitor.RenderAbove = 1 },
		"a screenshot":   func(w *world) { w.target.Options.Visual = cif.VisualOnChange },
		"a lost race": func(w *world) {
			page := w.fetched
			w.fetched = func() string {
				w.fetched = page
				require.NoError(t, w.monitor.Update(ciftest.Background, w.target, func(s cif.State) (cif.State, error) { return s, nil }))
				return page()
			}
		},
	} {
		w := newDefaultWorld(t, "<p>£5")
		w.target.Access = post
		w.check()
		w.serve("<p>£6")
		change(w)
		for range 3 {
			assert.Equal(t, 1, requests(w.check()), name)
		}
		if assert.Len(t, w.alerts, 1, name) {
			assert.Equal(t, ciftest.FeeRise, w.alerts[0].Result.Diff.Changed, name)
		}
	}
}

func TestAPostThatLosesToANewerOneReportsNoWayBack(t *testing.T) {
	w := newDefaultWorld(t, "<p>£5")
	w.target.Access = post
	w.check()
	sent := 0
	w.monitor.Fetcher = fetcherFunc(func(cif.Request) (cif.Capture, error) {
		sent++
		c := ciftest.Capture(ciftest.Site(fmt.Sprint("<p>£", 4+sent)))
		c.Time = ciftest.Start.Add(time.Duration(sent) * time.Minute)
		if sent == 1 {
			w.check()
		}
		return c, nil
	})
	assert.False(t, w.check().Changed)
	assert.Equal(t, 2, sent)
	assert.Equal(t, []string{"£6"}, w.deliveredFees())
}

func TestAPostLeavesARendererThatDoesNotHelp(t *testing.T) {
	w := newDefaultWorld(t, "<p>£5")
	w.target.Access = post
	w.check()
	w.fetched, w.rendered = always(shell), always("")
	w.check()
	w.check()
	w.fetched = always(ciftest.Site("<p>£6"))
	assert.Equal(t, ciftest.FeeRise, w.check().Diff.Changed)
}

// An oddEngine is an engine of the kind "odd".
type oddEngine struct{ extract *cif.Extractor }

func (oddEngine) Kind() cif.SelectorKind { return "odd" }

func (e oddEngine) Compile(expr string, _ cif.Limits) (cif.Extractor, error) {
	if expr == "panic" {
		panic("bad expression")
	}
	return func(ctx context.Context, c cif.Capture) ([]cif.Fragment, error) { return (*e.extract)(ctx, c) }, nil
}

// useEngine makes the target's text come from an extractor, which the caller may replace.
func (w *world) useEngine(text string) *cif.Extractor {
	extract := extracting(text)
	w.monitor.Engines = []cif.Engine{oddEngine{&extract}}
	w.target.Options.Selector = cif.Selector{Kind: "odd", Expr: "fee"}
	return &extract
}

func extracting(text string) cif.Extractor {
	return func(context.Context, cif.Capture) ([]cif.Fragment, error) { return []cif.Fragment{{Text: text}}, nil }
}

func TestWhatTheOldWayCannotJudgeAlertsIfItDiffers(t *testing.T) {
	for name, c := range map[string]struct{ before, after func(*world) }{
		"a mended selector": {},
		"and a new source":  {after: func(w *world) { w.target.Render = true }},
		"and a shell":       {after: func(w *world) { w.fetched = always(shell) }},
		"a renderer that is gone": {
			func(w *world) { w.target.Render, w.target.Options.Selector.Expr = true, "p.fee" },
			func(w *world) {
				w.target.Render, w.target.Options.Selector.Expr, w.monitor.Renderer = false, "p.fee", nil
			},
		},
		"an engine that is gone": {
			func(w *world) { w.useEngine("£5") },
			func(w *world) { w.monitor.Engines = nil },
		},
		"a limit that was raised": {before: func(w *world) { w.target.Options.Limits.MaxBodyBytes = len(w.fetched()) }},
	} {
		for _, fee := range []string{"£5", "£6"} {
			t.Run(name+" at "+fee, func(t *testing.T) {
				w := newDefaultWorld(t, "<p class=fee id=buy>£5</p>")
				w.target.Options.Selector.Expr = "#buy"
				w.rendered = w.fetched
				if c.before != nil {
					c.before(w)
				}
				require.Equal(t, cif.TypeInitial, w.check().Type)
				w.serve("<p class=fee id=purchase>" + fee + "</p>")
				w.target.Options = cif.Options{Selector: cif.Selector{Expr: "#purchase"}}
				if c.after != nil {
					c.after(w)
				}
				w.check()
				assert.Equal(t, cif.TypeUnchanged, w.check().Type)
				if fee == "£5" {
					assert.Empty(t, w.alerts)
				} else if assert.Len(t, w.alerts, 1) {
					assert.Contains(t, fmt.Sprint(w.alerts[0].Result.Diff), "£6")
				}
			})
		}
	}
}

// A slowWorld takes its time over each request, and heeds its contexts.
type slowWorld struct {
	*world
	fetchTime, notifyTime time.Duration
}

const checkTime = 500 * time.Millisecond

func newSlowWorld(t *testing.T, content string) *slowWorld {
	w := &slowWorld{newDefaultWorld(t, content), 200 * time.Millisecond, 200 * time.Millisecond}
	w.monitor.Fetcher, w.monitor.Notifier = w, w
	w.check()
	return w
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

func (w *slowWorld) Fetch(ctx context.Context, r cif.Request) (cif.Capture, error) {
	if err := sleep(ctx, w.fetchTime); err != nil {
		return cif.Capture{}, err
	}
	return w.world.Fetch(ctx, r)
}

func (w *slowWorld) Notify(ctx context.Context, a cif.Alert) error {
	if err := sleep(ctx, w.notifyTime); err != nil {
		return err
	}
	return w.world.Notify(ctx, a)
}

func (w *slowWorld) checkInTime() (cif.Result, error) {
	ctx, cancel := context.WithTimeout(ciftest.Background, checkTime)
	defer cancel()
	return w.monitor.Check(ctx, w.target)
}

func TestAnEditAlertsThoughItsRefetchesRunOutOfTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newSlowWorld(t, "<p>Launch from the north beach")
		w.monitor.Refetches = 2
		w.serve("<p>Launch from the south beach")
		r, err := w.checkInTime()
		require.NoError(t, err)
		assert.True(t, r.Changed)
		assert.False(t, w.check().Changed, "it is stored")
		assert.Len(t, w.alerts, 1)
	})
}

func TestAServerThatHangsIsNotified(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newSlowWorld(t, "<p>£5")
		w.fetchTime = time.Hour
		for range 2 {
			r, err := w.checkInTime()
			require.ErrorIs(t, err, context.DeadlineExceeded)
			assert.Equal(t, cif.FaultCheckFailed, r.Fault)
		}
		assert.Len(t, w.alerts, 1)
	})
}

func TestTheGraceAfterADeadlineIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newSlowWorld(t, "<p>£5")
		w.serve("<p>£6")
		w.notifyTime = time.Hour
		began := time.Now()
		_, err := w.checkInTime()
		require.ErrorIs(t, err, cif.ErrUndelivered)
		assert.Equal(t, checkTime+10*time.Second, time.Since(began))
		assert.Len(t, w.outbox(), 1)
	})
}

func TestACancelledCheckIsNoFailureOfThePage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newSlowWorld(t, "<p>£5")
		before, _ := w.record()
		ctx, cancel := context.WithTimeout(ciftest.Background, time.Minute)
		time.AfterFunc(time.Millisecond, cancel)
		_, err := w.monitor.Check(ctx, w.target)
		require.ErrorIs(t, err, context.Canceled)
		after, _ := w.record()
		assert.Equal(t, before, after)
	})
}

func TestAVersionThatFailsAConditionIsArchived(t *testing.T) {
	w := newDefaultWorld(t, "")
	w.target.Options.When = []string{"price<50"}
	var archived []string
	w.monitor.Archiver = archiverFunc(func(c cif.Capture, _ cif.Result) error {
		archived = append(archived, string(c.Body))
		return nil
	})
	for _, fee := range []string{"£70", "£60", "£60", "£40"} {
		require.NoError(t, w.charge(fee))
	}
	assert.Equal(t, []string{"£40"}, w.deliveredFees())
	assert.Equal(t, []string{ciftest.Site("<p>£70"), ciftest.Site("<p>£60"), ciftest.Site("<p>£40")}, archived)
}

func TestAPanicOfAnEngineIsThatChecksError(t *testing.T) {
	w := newDefaultWorld(t, "<p>£5")
	extract := w.useEngine("£5")
	w.check()
	*extract = func(context.Context, cif.Capture) ([]cif.Fragment, error) { panic("out of range") }
	w.serve("<p>£6")
	require.NotPanics(t, func() {
		r, err := w.monitor.Check(ciftest.Background, w.target)
		require.ErrorIs(t, err, cif.ErrPanic)
		assert.Equal(t, cif.FaultCheckFailed, r.Fault)
		assert.Contains(t, r.Detail, "out of range")

		det, err := cif.NewDetector(w.target.Options, w.monitor.Engines...)
		require.NoError(t, err)
		state, err := w.monitor.State(ciftest.Background, w.target)
		require.NoError(t, err)
		_, next, err := det.Detect(ciftest.Background, state, ciftest.Capture(w.fetched()))
		require.ErrorIs(t, err, cif.ErrPanic)
		assert.Equal(t, ciftest.Marshal(t, state), ciftest.Marshal(t, next))

		_, err = cif.NewDetector(cif.Options{Selector: cif.Selector{Kind: "odd", Expr: "panic"}}, w.monitor.Engines...)
		require.ErrorIs(t, err, cif.ErrPanic)
	})
	*extract = extracting("£6")
	assert.Equal(t, ciftest.FeeRise, w.check().Diff.Changed)
}

type panicking struct{}

func (panicking) Summarize(context.Context, cif.Diff, string) (string, error) { panic("no model") }

func (panicking) Archive(context.Context, string, cif.Capture, cif.Result) error {
	panic(errors.New("no disk"))
}

func TestAPanicBesideAnAlertDoesNotLoseIt(t *testing.T) {
	for name, m := range map[string]*cif.Monitor{"summarizer": {Summarizer: panicking{}}, "archiver": {Archiver: panicking{}}} {
		w := newDefaultWorld(t, "<p>£5")
		w.check()
		w.monitor.Summarizer, w.monitor.Archiver = m.Summarizer, m.Archiver
		require.NotPanics(t, func() { assert.ErrorIs(t, w.charge("£6"), cif.ErrPanic, name) })
		assert.Equal(t, []string{"£6"}, w.deliveredFees(), name)
	}
}

func TestACheckIsTimedAndLoggedWithoutCredentials(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newDefaultWorld(t, "<p>£5")
		w.target.URL = "https://ann:hunter2@example.com/?api_key=hunter2"
		var log strings.Builder
		w.monitor.Logger = slog.New(slog.NewTextHandler(&log, nil))
		w.monitor.Fetcher = fetcherFunc(func(cif.Request) (cif.Capture, error) {
			time.Sleep(time.Second)
			c := ciftest.Capture(w.fetched())
			c.URL = "https://example.com/fees?api_key=hunter2"
			return c, nil
		})
		w.monitor.Archiver = archiveFunc(func(url string, c cif.Capture) { assert.NotContains(t, url+c.URL, "hunter2") })
		r := w.check()
		assert.Equal(t, 3*time.Second, r.Duration)
		assert.Equal(t, "https://example.com/fees?api_key=REDACTED", r.FinalURL)
		assert.Regexp(t, `level=INFO msg=check target=.*example.com.* type=initial changed=false duration=3s`, log.String())

		w.monitor.Summarizer = panicking{}
		require.Error(t, w.charge("£6"))
		assert.Regexp(t, `level=WARN .*no model.*stack=.*Summarize`, log.String())
		require.Len(t, w.alerts, 1)
		assert.NotContains(t, fmt.Sprint(log.String(), w.alerts), "hunter2")
	})
}

type archiveFunc func(url string, c cif.Capture)

func (f archiveFunc) Archive(_ context.Context, url string, c cif.Capture, _ cif.Result) error {
	f(url, c)
	return nil
}

func TestAChangeTooLargeToLearnFromIsReportedWholeAndAtOnce(t *testing.T) {
	const paragraphs = memory.MostLearned + 1
	w := newDefaultWorld(t, strings.Repeat("<p>a", paragraphs))
	w.monitor.Notifier = nil
	w.check()
	for _, letter := range "baba"[:testenv.Size(1, 4)] { // a smaller page would be muted by the third
		w.serve(strings.Repeat("<p>"+string(letter), paragraphs))
		r := w.check()
		assert.Equal(t, paragraphs, r.Blocks.Modified)
		assert.Equal(t, 1, r.Usage.Fetches)
	}
}
