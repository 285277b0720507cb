// Package figure reads figures, such as mean(turns given lost), and goals for them.
// It finds only their outline: what is inside the brackets is the rule language's.
package figure

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Statistic is what a term takes of its expression.
type Statistic string

// The statistics.
const (
	P      Statistic = "P"
	Mean   Statistic = "mean"
	SD     Statistic = "sd"
	Median Statistic = "median"
)

// A Term is Statistic(Of given Given).
type Term struct {
	Statistic Statistic
	Of, Given string // Given is empty if there is no condition
}

// A Figure is one term, or for a rate two, the first divided by the second.
type Figure struct {
	Text  string
	Terms []Term
}

// IsProbability reports whether the figure is a P(…).
func (f Figure) IsProbability() bool { return len(f.Terms) == 1 && f.Terms[0].Statistic == P }

// Parse reads a figure.
func Parse(text string) (Figure, error) {
	f, rest, err := cut(text)
	if err == nil && rest != "" {
		err = fmt.Errorf("%q cannot follow the brackets; put arithmetic and comparisons inside them, as in P(turns <= 3)", rest)
	}
	return f, err
}

// cut reads a figure off the front of text.
func cut(text string) (f Figure, rest string, err error) {
	text = strings.TrimSpace(text)
	term, rest, err := cutTerm(text)
	if err != nil {
		return f, "", err
	}
	f.Terms = []Term{term}
	if after, isRate := strings.CutPrefix(rest, "/"); isRate {
		var divisor Term
		divisor, rest, err = cutTerm(strings.TrimSpace(after))
		if errors.Is(err, errNoTerm) || err == nil && !(isMean(term) && isMean(divisor)) {
			err = errors.New("only a mean can be divided, and only by another, as in mean(misses) / mean(attacks)")
		}
		if err != nil {
			return f, "", err
		}
		f.Terms = append(f.Terms, divisor)
	}
	f.Text = strings.TrimSpace(text[:len(text)-len(rest)])
	return f, rest, nil
}

func isMean(t Term) bool { return t.Statistic == Mean || t.Statistic == P }

var errNoTerm = errors.New(`a figure is P(…), mean(…), sd(…) or median(…), as in P(lost), P(result == "killed") or mean(turns given lost)`)

func cutTerm(text string) (t Term, rest string, err error) {
	name, inside, found := strings.Cut(text, "(")
	for _, s := range []Statistic{P, Mean, SD, Median} {
		if strings.EqualFold(strings.TrimSpace(name), string(s)) {
			t.Statistic = s
		}
	}
	if !found || t.Statistic == "" {
		return t, "", errNoTerm
	}
	const keyword = "given"
	depth, given := 0, -1
	for i, r := range outsideLabels(inside) {
		switch {
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r) && depth > 0:
			depth--
		case r == '|' && depth == 0 && !strings.Contains(inside, "||"):
			return t, "", errors.New("write `given` rather than `|`, as in mean(turns given lost)")
		case depth == 0 && given < 0 && isWordAt(inside, i, keyword) && strings.TrimSpace(inside[:i]) != "":
			given = i
		case r == ')':
			t.Of = strings.TrimSpace(inside[:i])
			if given >= 0 {
				t.Of, t.Given = strings.TrimSpace(inside[:given]), strings.TrimSpace(inside[given+len(keyword):i])
				if t.Given == "" {
					return t, "", errors.New("a condition must follow `given`, as in mean(turns given lost)")
				}
			}
			if t.Of == "" {
				return t, "", fmt.Errorf("the brackets are empty; name a measure, as in %s(result)", t.Statistic)
			}
			return t, strings.TrimSpace(inside[i+1:]), nil
		}
	}
	return t, "", errors.New("a bracket or a quote is not closed")
}

// outsideLabels yields the characters of text that are not in quotes, with their offsets.
func outsideLabels(text string) func(yield func(int, rune) bool) {
	return func(yield func(int, rune) bool) {
		closers := ""
		for i, r := range text {
			switch {
			case closers != "":
				if strings.ContainsRune(closers, r) {
					closers = ""
				}
			case r == '"':
				closers = `"`
			case strings.ContainsRune("“”„‟", r):
				closers = `"“”„‟`
			case !yield(i, r):
				return
			}
		}
	}
}

func isWordAt(text string, at int, word string) bool {
	if !strings.HasPrefix(text[at:], word) {
		return false
	}
	inName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+len(word):])
	isField := before == '.' && !strings.HasSuffix(text[:at], "..")
	return !inName(before) && !isField && !inName(after)
}

// Squeeze drops the spaces outside labels, so that two spellings of a figure can be matched.
func Squeeze(text string) string {
	var out strings.Builder
	from := 0
	for i, r := range outsideLabels(text) {
		if unicode.IsSpace(r) {
			out.WriteString(text[from:i])
			from = i + utf8.RuneLen(r)
		}
	}
	return out.String() + text[from:]
}

// Rename returns the figure with one measure, such as alive[2], called something else in its terms.
func (f Figure) Rename(measure, name string) Figure {
	rename := func(text string) string {
		var out strings.Builder
		from := 0
		for i := range outsideLabels(text) {
			if i >= from && isWordAt(text, i, measure) {
				out.WriteString(text[from:i] + name)
				from = i + len(measure)
			}
		}
		return out.String() + text[from:]
	}
	renamed := Figure{Text: f.Text}
	for _, t := range f.Terms {
		renamed.Terms = append(renamed.Terms, Term{t.Statistic, rename(t.Of), rename(t.Given)})
	}
	return renamed
}
