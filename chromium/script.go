package chromium

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/chromedp/chromedp"
)

// Each script but the shared one defines a function main.
var (
	//go:embed script/shared.js
	sharedScript string
	//go:embed script/serialize.js
	serializeScript string
	//go:embed script/lazy.js
	lazyScript string
	//go:embed script/measure.js
	measureScript string
	//go:embed script/step.js
	stepScript string
)

// emptyScript shows whether the page can run a script at all.
const emptyScript = "const main = () => true"

var errStuck = errors.New("a script on the page is stuck, and kept the browser busy past MaxWait")

// evaluate calls a script's main in the page, with an argument as JSON. It
// returns errStuck if the page has not run it by the deadline of ctx.
func evaluate[Result, Argument any](ctx context.Context, script string, argument Argument) (result Result, err error) {
	data, err := json.Marshal(argument)
	if err != nil {
		return result, err
	}
	call := fmt.Sprintf("(() => {\n%s\n%s\nreturn main(%s);\n})()", sharedScript, script, data)
	result, err = chromedp.Run(ctx, chromedp.Evaluate[Result](call, chromedp.EvalAwaitPromise))
	if errors.Is(err, context.DeadlineExceeded) {
		return result, errStuck
	}
	return result, err
}
