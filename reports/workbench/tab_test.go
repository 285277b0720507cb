package workbench

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab is the page of a site, driven by real key presses and clicks.
type tab struct {
	*site
	ctx context.Context
}

// visit opens a new site at laptop size, and fails the test if the page throws or breaks its content policy.
func visit(t *testing.T, browser context.Context, files map[string]string) *tab {
	s := start(t, usual, files)
	ctx, closeTab := chromedp.NewContext(browser)
	p := &tab{s, ctx}
	p.must(chromedp.Do(ctx))
	messages, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				t.Errorf("in the page: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		<-heard
	})
	p.do(chromedp.EmulateViewport(1366, 768), chromedp.Navigate(s.url))
	p.settle()
	return p
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	p.must(chromedp.Do(ctx, actions...))
}

func evaluate[T any](p *tab, script string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script))
	p.must(err)
	return value
}

func element(selector string) string {
	return "document.querySelector(" + strconv.Quote(selector) + ")"
}

// text is what a user can read in the first element that matches, or "" if there is none.
func (p *tab) text(selector string) string {
	p.Helper()
	return evaluate[string](p, element(selector)+"?.checkVisibility() ? "+element(selector)+".innerText : ''")
}

func (p *tab) until(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("waited in vain for %s; the page reads:\n%s", what, p.text("main"))
		}
	}
}

func (p *tab) see(selector, text string) {
	p.Helper()
	p.until(fmt.Sprintf("%q in %s", text, selector), func() bool { return strings.Contains(p.text(selector), text) })
}

func (p *tab) has(selector string) bool { return evaluate[bool](p, element(selector)+" !== null") }

// settle waits for the last word on the newest question.
func (p *tab) settle() {
	p.Helper()
	p.until("the odds to settle", func() bool { return p.has(`#answer[aria-busy="false"]`) })
}

func byID(id string) string { return `[id="` + id + `"]` }

func (p *tab) click(id string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(byID(id))))
}

// press sends keys to the control with that id.
func (p *tab) press(id, keys string) {
	p.Helper()
	p.do(chromedp.Focus(chromedp.CSS(byID(id))), chromedp.KeyEvent(keys))
}

// shortcut holds the system's command key.
func (p *tab) shortcut(key string) {
	p.Helper()
	modifier := kb.ModifierCtrl
	if evaluate[bool](p, "/Mac/.test(navigator.platform)") {
		modifier = kb.ModifierMeta
	}
	p.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(modifier)))
}

// retype replaces all the text of a field or of the editor, as a paste would.
func (p *tab) retype(selector, text string) {
	p.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)))
	p.shortcut("a")
	_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text})
	p.must(err)
}

const editor = ".cm-content"

func (p *tab) open(name string) {
	p.Helper()
	p.click("file:" + name)
	p.see("#file-name", name)
	p.settle()
}

func (p *tab) view(name string) {
	p.Helper()
	p.click("tab-" + name)
	p.settle()
}

// percentages are those in the first row of the answer's tables that starts with the given cells.
func (p *tab) percentages(keys ...string) []float64 {
	p.Helper()
	rows := evaluate[[][]string](p, `[...document.querySelectorAll("#answer tr")].map((row) => [...row.cells].map((cell) => cell.firstChild?.textContent.trim() ?? ""))`)
	for _, row := range rows {
		if len(row) < len(keys) || strings.Join(row[:len(keys)], "\n") != strings.Join(keys, "\n") {
			continue
		}
		var found []float64
		for _, cell := range row[len(keys):] {
			if number, err := strconv.ParseFloat(strings.TrimSuffix(cell, "%"), 64); err == nil && strings.HasSuffix(cell, "%") {
				found = append(found, number)
			}
		}
		return found
	}
	return nil
}

// expect waits for the answer, and reads a row of it against known odds. The tolerance of 0.25
// percentage points is four standard errors of a million trials at worst, plus rounding.
func (p *tab) expect(row string, chances ...float64) {
	p.Helper()
	p.settle()
	got := p.percentages(row)
	for i, chance := range chances {
		if i >= len(got) || math.Abs(got[i]-100*chance) > 0.25 {
			p.Fatalf("the row %q shows %v, want the chances %.4f; the page reads:\n%s", row, got, chances, p.text("#odds"))
		}
	}
}
