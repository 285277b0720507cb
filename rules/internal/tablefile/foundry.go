package tablefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"golang.org/x/net/html"
)

type foundryTable struct {
	Name        string
	Formula     string
	Replacement *bool
	Results     []json.RawMessage
}

type foundryResult struct {
	Range                   []json.Number
	Text, Name, Description string
}

var (
	// Foundry's other modifiers mean something else in the rule language: its r rerolls only once.
	foundryFormula = pattern(`^(\d*d(\d+|f|%)((kh|kl|dh|dl|k)\d*)?|\d+)([+-](\d*d(\d+|f|%)((kh|kl|dh|dl|k)\d*)?|\d+))*$`)
	sixtySix       = pattern(`d(666?)\b`)
	documentLink   = pattern(`@\w+\[[^\[\]]*\]\{([^{}]*)\}`)
	anyTag         = pattern(`(?i)</?(p|b|i|u|a|em|strong|span|div|br|ul|ol|li|h\d|img|section)(\s[^<>]*|/)?>`)
)

// readFoundry reads an exported roll table, or a list of them.
func readFoundry(text string) ([]*sheet, *Problem) {
	file := &sheet{lines: strings.Split(text, "\n")}
	tables := make([]foundryTable, 1)
	var err error
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		err = json.Unmarshal([]byte(text), &tables)
	} else {
		err = json.Unmarshal([]byte(text), &tables[0])
	}
	places := &cursor{text: text, line: 1, column: 1}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, file.problem(places.advance(max(int(syntax.Offset)-1, 0)), "this is not valid JSON: %v", syntax)
	}
	notFoundry := fileProblem("this is not a Foundry VTT roll table, which has a `formula`, and `results` that each have a `range`")
	if err != nil || len(tables) == 0 {
		return nil, notFoundry
	}
	var sheets []*sheet
	for _, table := range tables {
		if len(table.Results) == 0 || table.Formula == "" && !bytes.Contains(table.Results[0], []byte(`"range"`)) {
			return nil, notFoundry
		}
		s := &sheet{name: tidy(table.Name), lines: file.lines}
		if problem := s.addFoundry(table, places); problem != nil {
			return nil, problem
		}
		sheets = append(sheets, s)
	}
	return sheets, nil
}

func (s *sheet) addFoundry(table foundryTable, places *cursor) *Problem {
	with := func(at cell, text string) cell {
		at.text = text
		return at
	}
	ahead := *places
	top := ahead.find(`"formula"`, 4096)
	formula := strings.ReplaceAll(fold(table.Formula), " ", "")
	if foundryFormula().MatchString(formula) {
		formula = sixtySix().ReplaceAllString(formula, "d($1)") // Foundry's d66 has 66 sides
	} else {
		if formula != "" {
			s.unreadDice = table.Formula
		}
		formula = "Roll"
	}
	s.add(record{with(top, formula), with(top, "Result")})
	if table.Replacement != nil && !*table.Replacement {
		s.warn(top, "Foundry draws from this table without replacement; these are the odds of a first draw")
	}
	for _, raw := range table.Results {
		at := places.find(string(raw), len(places.text))
		places.advance(len(raw))
		var result foundryResult
		if json.Unmarshal(raw, &result) != nil || len(result.Range) != 2 {
			return s.problem(at, "this result needs a `range` of two numbers, such as [1, 12], and a `text` or `name`")
		}
		key := with(at, string(result.Range[0])+" to "+string(result.Range[1]))
		label := result.label()
		if !isKey(key) || label == "" {
			return s.problem(at, "the result for %s needs a range of whole numbers, and a `text`, `name` or `description`", quote(key.text))
		}
		s.records = append(s.records, record{key, with(at, label)})
	}
	return nil
}

func (r foundryResult) label() string {
	text := r.Text
	if anyTag().MatchString(text) {
		text = plainHTML(text)
	} else {
		text = html.UnescapeString(text)
	}
	for _, text := range []string{text, r.Name, plainHTML(r.Description)} {
		if text = tidy(documentLink().ReplaceAllString(text, "$1")); text != "" {
			return text
		}
	}
	return ""
}

func plainHTML(markup string) string {
	if markup == "" {
		return ""
	}
	var text strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for {
		switch tokens.Next() {
		case html.ErrorToken:
			return strings.Join(strings.Fields(text.String()), " ")
		case html.TextToken:
			text.Write(tokens.Text())
		default:
			switch name, _ := tokens.TagName(); string(name) {
			case "b", "i", "u", "a", "em", "strong", "span", "sup", "sub":
			default:
				text.WriteByte(' ')
			}
		}
	}
}

// A cursor moves forward through a text, to give JSON values their lines.
type cursor struct {
	text         string // what is left
	line, column int
}

func (c *cursor) advance(bytes int) cell {
	bytes = min(bytes, len(c.text))
	for _, r := range c.text[:bytes] {
		c.column++
		if r == '\n' {
			c.line, c.column = c.line+1, 1
		}
	}
	c.text = c.text[bytes:]
	return cell{line: c.line, column: c.column}
}

// find moves to the text if it lies within so many bytes, and otherwise stays.
func (c *cursor) find(text string, within int) cell {
	return c.advance(max(strings.Index(c.text[:min(within, len(c.text))], text), 0))
}
