package figure

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Goal is a figure and the range that it should lie in.
type Goal struct {
	Figure
	Low, High float64 // equal for `=`; one is infinite for `<=` and `>=`
	Strict    bool    // the end itself does not count
}

var errNoGoal = errors.New("a goal is a figure and then `= 32%`, `<= 4`, `>= 1 in 3` or `in 10%..20%`")

// ParseGoal reads a goal.
func ParseGoal(text string) (Goal, error) {
	f, rest, err := cut(text)
	if err != nil {
		return Goal{}, err
	}
	g := Goal{Figure: f, Low: math.Inf(-1), High: math.Inf(1)}
	rest = strings.NewReplacer("≤", "<=", "≥", ">=", "==", "=", "−", "-", "–", "-").Replace(rest)
	operand := strings.TrimLeft(rest, "<=>")
	switch operator := rest[:len(rest)-len(operand)]; operator {
	case "=":
		g.Low, err = g.number(operand)
		g.High = g.Low
	case "<=", "<":
		g.High, err = g.number(operand)
		g.Strict = operator == "<"
	case ">=", ">":
		g.Low, err = g.number(operand)
		g.Strict = operator == ">"
	default:
		span, isSpan := strings.CutPrefix(rest, "in")
		low, high, hasEnds := strings.Cut(span, "..")
		if !isSpan || !hasEnds || strings.HasPrefix(high, ".") {
			return g, errNoGoal
		}
		if strings.Contains(high, "%") && !strings.ContainsAny(low, "%/i") {
			low += "%" // 10..20%
		}
		if g.Low, err = g.number(low); err == nil {
			g.High, err = g.number(high)
		}
		if err == nil && g.Low > g.High {
			err = errors.New("the range is back to front; put its low end first")
		}
	}
	return g, err
}

// number reads 0.32, 32%, 1/3 or 1 in 3.
func (g Goal) number(text string) (float64, error) {
	text = strings.TrimSpace(text)
	top, bottom := text, "1"
	if before, isPercent := strings.CutSuffix(text, "%"); isPercent {
		top = strings.TrimSpace(before) + "e-2" // exact, where dividing by 100 would round twice
	} else if before, after, isFraction := strings.Cut(strings.Replace(text, "in", "/", 1), "/"); isFraction {
		top, bottom = before, after
	}
	a, errTop := strconv.ParseFloat(strings.TrimSpace(top), 64)
	b, errBottom := strconv.ParseFloat(strings.TrimSpace(bottom), 64)
	n := a / b
	switch {
	case errTop != nil || errBottom != nil || !(math.Abs(n) < 1e30) || math.IsInf(b, 0):
		return 0, fmt.Errorf("%q is not a number; write it as 4.5, 32%%, 1/3 or 1 in 3", text)
	case g.IsProbability() && n > 1 && n <= 100 && top == text:
		return 0, fmt.Errorf("a chance cannot be %s; did you mean %[1]s%%?", text)
	case g.IsProbability() && (n < 0 || n > 1):
		return 0, fmt.Errorf("a chance lies between 0%% and 100%%, so it cannot be %s", text)
	}
	return n, nil
}
