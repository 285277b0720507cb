package tablefile

import (
	"html"
	"strings"
	"unicode/utf8"
)

var (
	headingLine = pattern(`^ {0,3}#{1,6}\s+(.*?)[\s#]*$`)
	rulerLine   = pattern(`^[>\s]*\|?\s*:?[-–—]+:?\s*(\|\s*:?[-–—]+:?\s*)*\|?\s*$`)
	htmlComment = pattern(`(?s)<!--.*?-->`)
	wikiLink    = pattern(`\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]`)
	link        = pattern(`\[([^\[\]]*)\]\([^()]*\)`)
	inlineTag   = pattern(`(?i)</?(b|i|u|em|strong|span|code)(\s[^<>]*)?>`)
	lineBreak   = pattern(`(?i)\s*<br\s*/?>\s*`)
	emphasis    = pattern(`(^|[\s(])(?:\*([^*\s](?:[^*]*[^*\s\\])?)\*|__([^_]+)__|_([^_\s](?:[^_]*[^_\s\\])?)_)($|[\s).,;:!?])`)
	codeSpan    = pattern("`([^`]+)`")
	escaped     = pattern(`\\([[:punct:]])`)
)

// readMarkdown gives a sheet for each pipe table, named by the heading above it.
func readMarkdown(text string) []*sheet {
	source := strings.Split(text, "\n")
	lines := strings.Split(htmlComment().ReplaceAllStringFunc(text, func(comment string) string {
		return strings.Repeat("\n", strings.Count(comment, "\n"))
	}), "\n")
	var sheets []*sheet
	var current *sheet
	var heading string
	var quoted, afterRow bool
	for i, line := range lines {
		piped := strings.Contains(line, "|")
		startsTable := piped && i+1 < len(lines) && strings.Contains(lines[i+1], "|") && rulerLine().MatchString(lines[i+1])
		if match := headingLine().FindStringSubmatch(line); match != nil && !startsTable {
			heading, current, afterRow = plainMarkdown(match[1]), nil, false
			continue
		}
		if startsTable || piped && current == nil {
			current = &sheet{name: heading, lines: source}
			sheets = append(sheets, current)
			quoted = startsTable && strings.HasPrefix(strings.TrimSpace(lines[i+1]), ">")
		}
		if quoted {
			rest := strings.TrimLeft(line, "> ")
			line = strings.Repeat(" ", len(line)-len(rest)) + rest
		}
		// A line that touches the table is one of its rows, even without a pipe. Fences and block ids are not.
		trimmed := strings.TrimSpace(line)
		afterRow = piped || afterRow && trimmed != "" && !strings.ContainsAny(trimmed[:1], "`~^{")
		if afterRow {
			current.add(markdownRow(line, i+1))
		} else if current != nil {
			current.add(nil)
		}
	}
	return sheets
}

func markdownRow(line string, number int) record {
	var row record
	start, column := 0, 1
	for i := 0; i <= len(line); i++ {
		if i < len(line) && (line[i] != '|' || i > 0 && line[i-1] == '\\') {
			continue
		}
		text := line[start:i]
		if start > 0 || strings.TrimSpace(text) != "" { // else it is what precedes an outer pipe
			indent := len(text) - len(strings.TrimLeft(text, " "))
			row = append(row, cell{text: plainMarkdown(text), line: number, column: column + indent})
		}
		start, column = i+1, column+utf8.RuneCountInString(text)+1
	}
	return row
}

// plainMarkdown gives the text that a reader of the rendered cell sees.
func plainMarkdown(text string) string {
	text = tidy(strings.ReplaceAll(text, `\|`, "|"))
	if !strings.ContainsAny(text, "[<*_`\\&") {
		return text
	}
	text = wikiLink().ReplaceAllString(text, "$1")
	text = link().ReplaceAllString(text, "$1")
	text = lineBreak().ReplaceAllString(text, " ")
	text = inlineTag().ReplaceAllString(text, "")
	text = emphasis().ReplaceAllString(text, "$1$2$3$4$5")
	text = codeSpan().ReplaceAllString(text, "$1")
	return tidy(html.UnescapeString(escaped().ReplaceAllString(text, "$1")))
}
