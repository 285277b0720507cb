package figure

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string][]Term{
		" p ( lost )\u00a0":               {{P, "lost", ""}},
		`P(fate == "a) given ""b")`:       {{P, `fate == "a) given ""b"`, ""}},
		"P(fate == “(”)":                  {{P, "fate == “(”", ""}},
		"sd(max(a, b) given(a > 1))":      {{SD, "max(a, b)", "(a > 1)"}},
		"median(forgiven + x.given)":      {{Median, "forgiven + x.given", ""}},
		"mean(given given given > 1)":     {{Mean, "given", "given > 1"}},
		"mean(a / b)/mean(b given xs[1])": {{Mean, "a / b", ""}, {Mean, "b", "xs[1]"}},
	} {
		if f, err := Parse(text); err != nil || !slices.Equal(f.Terms, want) {
			t.Errorf("%s: got %q and %v", text, f.Terms, err)
		}
	}
}

func TestParseGoal(t *testing.T) {
	inf := math.Inf(1)
	for text, want := range map[string][2]float64{
		"P(a) = 32%": {0.32, 0.32}, "P(a)==0.32": {0.32, 0.32}, "P(a) = 1 in 4": {0.25, 0.25}, "P(a) ≥ 1/8": {0.125, inf},
		"P(a <= 2) <= 0.7 %": {-inf, 0.007}, "P(a) in 10%..20%": {0.1, 0.2}, "P(a) in 10..20%": {0.1, 0.2},
		"mean(a) in −1.5 .. 2": {-1.5, 2}, "mean(a) / mean(b) > 3": {3, inf},
	} {
		if g, err := ParseGoal(text); err != nil || [2]float64{g.Low, g.High} != want {
			t.Errorf("%s: got %v to %v, and %v", text, g.Low, g.High, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"lost = 1": "a figure is", "average(x) = 1": "a figure is", "P(lost = 1": "not closed", "P() = 1": "empty",
		"P(a | b) = 1": "rather than", "P(a given ) = 1": "must follow", "sd(a) / mean(a) = 1": "only a mean", "mean(a) / 2 = 1": "only a mean",
		"P(a)": "a goal is", "P(a) => 1": "a goal is", "P(a) = 32": "did you mean 32%", "P(a) = 120%": "between 0% and 100%",
		"P(a) in 20%..10%": "back to front", "mean(a) = NaN": "not a number", "mean(a) = 1/0": "not a number", "mean(a) = 1,5": "not a number",
	} {
		if _, err := ParseGoal(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzGoal(f *testing.F) {
	for _, text := range []string{`P(a == "x" given b) in 10..20%`, "mean(a[1]) / mean(b) >= 1 in 3", "sd(“a”) = −1e3"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Squeeze(text)
		g, err := ParseGoal(text)
		if err != nil {
			return
		}
		again, err := Parse(g.Text)
		if err != nil || !slices.Equal(again.Terms, g.Terms) || !slices.Equal(g.Rename("a", "a").Terms, g.Terms) {
			t.Errorf("the figure of %q reads back as %v, %v", text, again, err)
		}
		if !(g.Low <= g.High) || math.IsInf(g.Low, 0) && math.IsInf(g.High, 0) {
			t.Errorf("%q runs from %v to %v", text, g.Low, g.High)
		}
	})
}
