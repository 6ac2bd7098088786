package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func TestAWebhookThatIsDownGetsTheAlertLater(t *testing.T) {
	r := newRig(t)
	r.serve(fixed("<p>£64"))
	r.check()
	r.serve(fixed("<p>£69"))
	r.locked(func() { r.hookDown = true })
	result, err := r.monitor.Check(t.Context(), r.target)
	require.ErrorIs(t, err, cif.ErrUndelivered)
	r.locked(func() { r.hookDown = false })
	assert.False(t, r.check().Changed)
	require.Len(t, r.changes(), 1)
	assert.Equal(t, result.CheckID, r.changes()[0].ID)
}

func TestARepricedTableGetsThroughAReceiversLimit(t *testing.T) {
	r := newRig(t)
	r.refuse = func(body []byte) int {
		if len(body) > 20_000 {
			return http.StatusRequestEntityTooLarge
		}
		return 0
	}
	const rows = 2000
	for price := range 3 {
		var table strings.Builder
		for row := range rows {
			fmt.Fprintf(&table, "<tr><td>Oar of %d mm<td>£%d", 1000+row, 50+price)
		}
		r.serve(fixed("<table>" + table.String() + "</table>"))
		r.check()
	}
	require.Len(t, r.changes(), 2)
	for _, a := range r.changes() {
		assert.Equal(t, rows, a.Result.Blocks.Modified)
		assert.True(t, a.Result.Diff.Truncated)
		assert.NotEmpty(t, a.Result.Diff.Changed)
	}
}

func refuseChangeTo(price string, status int) func([]byte) int {
	return func(body []byte) int {
		if bytes.Contains(body, []byte(`"after":"`+price+`"`)) {
			return status
		}
		return 0
	}
}

func TestARefusedAlertBlocksNoLaterOne(t *testing.T) {
	for _, status := range []int{http.StatusUnprocessableEntity, http.StatusForbidden} {
		r := newRig(t)
		r.refuse = refuseChangeTo("£66", status)
		for _, price := range []string{"£64", "£66", "£69", "£69"} {
			r.serve(fixed("<p>" + price))
			_, _ = r.monitor.Check(t.Context(), r.target)
		}
		require.Len(t, r.changes(), 1, status)
		pending, err := r.monitor.Outbox(t.Context(), r.target)
		require.NoError(t, err)
		require.Len(t, pending, 1)

		r.locked(func() { r.refuse = nil })
		require.NoError(t, r.monitor.Retry(t.Context(), r.target, pending[0].ID))
		assert.Len(t, r.changes(), 2, status)
	}
}

func TestNoticesOfAMistypedSelectorAndItsRepair(t *testing.T) {
	r := newRig(t)
	r.target.Options.Selector.Expr = "#prise"
	r.serve(fixed("<p id=price>£64"))
	r.check()
	r.check()
	for _, status := range []int{http.StatusServiceUnavailable, http.StatusServiceUnavailable, http.StatusGone} {
		r.handle(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		r.check()
	}
	r.target.Options.Selector.Expr = "#price"
	r.serve(fixed("<p id=price>£64"))
	r.check()
	r.locked(func() {
		require.Len(t, r.alerts, 4)
		assert.Equal(t, cif.FaultNoMatch, r.alerts[0].Result.Fault)
		assert.Equal(t, "status 503", r.alerts[1].Result.Detail)
		assert.Equal(t, "status 410", r.alerts[2].Result.Detail)
		assert.True(t, r.alerts[3].Recovered)
	})
}

func TestAFullOutboxStillSaysThatThePageChanged(t *testing.T) {
	r := newRig(t)
	r.monitor.MaxOutbox = 2
	r.hookDown = true
	for _, price := range []string{"£61", "£62", "£63", "£64", "£69"} {
		r.serve(fixed("<p>" + price))
		_, _ = r.monitor.Check(t.Context(), r.target)
	}
	r.locked(func() { r.hookDown = false })
	require.NoError(t, r.monitor.Deliver(t.Context(), r.target))
	require.Len(t, r.changes(), 2)
	assert.Equal(t, 2, r.changes()[0].Dropped)
	assert.Equal(t, priceRise, r.changes()[1].Result.Diff.Changed)
}

func TestAlertsForAReceiverThatIsGoneCanGoToAnother(t *testing.T) {
	r := newRig(t)
	r.refuse = func([]byte) int { return http.StatusGone }
	for _, price := range []string{"£61", "£64", "£69"} {
		r.serve(fixed("<p>" + price))
		_, _ = r.monitor.Check(t.Context(), r.target)
	}

	r.locked(func() { r.refuse = nil })
	restarted := newMonitor(t, r.dir, r.hook)
	setAside, err := restarted.Outbox(t.Context(), r.target)
	require.NoError(t, err)
	require.Len(t, setAside, 2)
	require.NoError(t, restarted.Drop(t.Context(), r.target, setAside[0].ID))
	require.NoError(t, restarted.Retry(t.Context(), r.target, setAside[1].ID))
	require.Len(t, r.changes(), 1)
	assert.Equal(t, priceRise, r.changes()[0].Result.Diff.Changed)
}
