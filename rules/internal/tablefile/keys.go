package tablefile

import (
	"slices"
	"strconv"
	"strings"
)

// A key is what a row's first cell may mean.
type key struct {
	cell
	readings [][]Span // usually one; none for "else"
	mended   bool     // a spreadsheet made a date of it
}

const number = `([-+]?\d{1,15})(?:\.0+)?`

var (
	single   = pattern(`^(?:= ?)?` + number + `\.?$`)
	closed   = pattern(`^` + number + ` ?(?:-|\.\.\.?|…|~|to|through|thru) ?` + number + `$`)
	orMore   = pattern(`^(?:` + number + ` ?(?:\+|\(?(?:or|and|&) (?:more|higher|over|above|greater|up|\+)\)?)|(?:>=|=>|≥|⩾|at least) ?` + number + `)$`)
	orLess   = pattern(`^(?:` + number + ` ?(?:-|\(?(?:or|and|&) (?:less|lower|under|below|fewer|-)\)?)|(?:<=|=<|≤|⩽|up to|at most) ?` + number + `)$`)
	above    = pattern(`^(?:>|over|above|more than) ?` + number + `$`)
	below    = pattern(`^(?:<|under|below|less than) ?` + number + `$`)
	listMark = pattern(` ?[,;] ?(?:(?:or|and) )?| (?:or|and|&) ([-+]?\d)`)
	slashed  = pattern(`^(\d{1,3}) ?/ ?(\d{1,3})$`)
	numeric  = pattern(`^[-+<>=≤≥(' ]*\d`)
)

var slashedList = pattern(`^\d{1,3}( ?/ ?\d{1,3}){2,}$`)

func isKey(c cell) bool {
	_, ok := parseKey(c, 0)
	return ok
}

// looksLikeKey is true also of a key that is mistyped, so that such a row is never taken for a note.
func looksLikeKey(c cell) bool {
	return isKey(c) || numeric().MatchString(fold(c.text)) && !isDiceHeading(c)
}

// parseKey reads a cell. A row of zeros stands for top, on dice such as a d100 that are marked so.
func parseKey(c cell, top int64) (key, bool) {
	k := key{cell: c}
	if len(c.text) > 2000 {
		return k, false
	}
	text := strings.TrimLeft(fold(c.text), "'") // an apostrophe is how one types text into a spreadsheet
	if slices.Contains([]string{"else", "otherwise", "any other"}, text) {
		return k, true
	}
	if !hasDigit(text) {
		return k, false
	}
	if span, ok := slashedRun(text); ok {
		k.readings = [][]Span{{span}}
		return k, true
	}
	if k.readings = dateReadings(c, text); k.readings != nil {
		k.mended = true
		return k, true
	}
	if match := slashed().FindStringSubmatch(text); match != nil {
		// 1/2 is either of two rolls, or a date made of a range.
		a, b := whole(match[1]), whole(match[2])
		low, high := min(a, b), max(a, b)
		k.readings = [][]Span{{{low, high}}}
		if k.mended = high-low > 1; k.mended {
			k.readings = append(k.readings, []Span{{low, low}, {high, high}})
		}
		return k, true
	}
	var spans []Span
	for item := range strings.SplitSeq(listMark().ReplaceAllString(text, ",$1"), ",") {
		span, ok := parseSpan(item, top)
		if !ok {
			return k, false
		}
		spans = append(spans, span)
	}
	k.readings = [][]Span{spans}
	return k, true
}

// slashedRun reads 4/5/6. Three numbers that do not run on from each other are likelier a date.
func slashedRun(text string) (Span, bool) {
	if !slashedList().MatchString(text) {
		return Span{}, false
	}
	rolls := strings.Split(strings.ReplaceAll(text, " ", ""), "/")
	low := whole(rolls[0])
	for i, digits := range rolls {
		if whole(digits) != low+int64(i) {
			return Span{}, false
		}
	}
	return Span{low, low + int64(len(rolls)) - 1}, true
}

func parseSpan(text string, top int64) (Span, bool) {
	value := func(digits string) int64 {
		if top > 0 && "1"+digits == strconv.FormatInt(top, 10) {
			return top
		}
		return whole(digits)
	}
	if match := single().FindStringSubmatch(text); match != nil {
		return Span{value(match[1]), value(match[1])}, true
	}
	if match := closed().FindStringSubmatch(text); match != nil {
		return Span{value(match[1]), value(match[2])}, true
	}
	if match := orMore().FindStringSubmatch(text); match != nil {
		return Span{value(match[1] + match[2]), NoHigh}, true
	}
	if match := orLess().FindStringSubmatch(text); match != nil {
		return Span{NoLow, value(match[1] + match[2])}, true
	}
	if match := above().FindStringSubmatch(text); match != nil {
		return Span{value(match[1]) + 1, NoHigh}, true
	}
	if match := below().FindStringSubmatch(text); match != nil {
		return Span{NoLow, value(match[1]) - 1}, true
	}
	return Span{}, false
}

// whole reads digits that a pattern has already bounded.
func whole(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

// String writes the span as a row key of the rule language.
func (s Span) String() string {
	low, high := strconv.FormatInt(s.Low, 10), strconv.FormatInt(s.High, 10)
	switch {
	case s.Low == NoLow && s.High == NoHigh:
		return "else"
	case s.Low == NoLow:
		return "<= " + high
	case s.High == NoHigh:
		return ">= " + low
	case s.Low == s.High:
		return low
	case s.Low < 0:
		return low + ".." + high
	}
	return low + "-" + high
}

func spansText(spans []Span) string {
	texts := make([]string, len(spans))
	for i, span := range spans {
		texts[i] = span.String()
	}
	return strings.Join(texts, ", ")
}
