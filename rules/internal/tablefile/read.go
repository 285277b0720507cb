package tablefile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// Read reads the table in a file, whose name gives its format. An error is a *Problem.
func Read(name string, data []byte, options Options) (*Table, error) {
	sheets, problem := readSheets(name, data)
	if problem != nil {
		return nil, problem
	}
	chosen, problem := choose(sheets, name, options.Part)
	if problem != nil {
		return nil, problem
	}
	table, problem := chosen.table(strings.TrimSpace(options.Dice))
	if problem != nil {
		return nil, problem
	}
	return table, nil
}

func readSheets(name string, data []byte) ([]*sheet, *Problem) {
	switch {
	case len(data) > MaxSize:
		return nil, fileProblem("a table file may be at most 1 MB; save the table in a file of its own")
	case extension(name) == ".ods", bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, fileProblem("this kind of spreadsheet cannot be read; save it as .xlsx with no password, or as CSV")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook(data)
	}
	text, problem := decode(data)
	if problem != nil {
		return nil, problem
	}
	if strings.TrimSpace(text) == "" {
		return nil, fileProblem("the file is empty")
	}
	switch extension(name) {
	case ".json":
		return readFoundry(text)
	case ".md", ".markdown":
		return readMarkdown(text), nil
	}
	only, problem := readDelimited(text)
	return []*sheet{only}, problem
}

// choose picks the sheet that part names or, without one, the only sheet that holds a table.
func choose(sheets []*sheet, file, part string) (*sheet, *Problem) {
	var tables, named []*sheet
	var names []string
	for _, s := range sheets {
		if s.tooLarge() {
			if part == "" && !s.hidden || strings.EqualFold(s.name, part) && part != "" {
				return nil, tooLarge()
			}
			continue
		}
		if _, ok := s.findLayout(); !ok {
			continue
		}
		if !s.hidden {
			tables = append(tables, s)
			names = append(names, s.name)
		}
		if strings.EqualFold(s.name, part) {
			named = append(named, s)
		}
	}
	switch {
	case part != "" && len(named) == 1:
		return named[0], nil
	case part != "" && len(named) > 1:
		return nil, fileProblem("%d tables are called %s; give each a heading of its own", len(named), quote(part))
	case part != "" && len(tables) > 0:
		if !slices.ContainsFunc(names, func(name string) bool { return name != "" }) {
			return nil, fileProblem("this file's table has no name; leave off the #%s", clip(part, 40))
		}
		return nil, fileProblem("no table here is called %s; there is %s", quote(part), list(names))
	case len(tables) == 1:
		return tables[0], nil
	case len(tables) > 1:
		return nil, tables[1].problem(tables[1].records[0][0],
			"this file holds %d tables (%s); pick one by its heading or sheet, as in \"%s#%s\"",
			len(tables), list(names), file, clip(names[1], 40))
	}
	return nil, fileProblem("found no table: it needs a header such as `2d6,Result` over rows such as `2-5,miss`, " +
		"or a column headed Weight")
}

func fileProblem(format string, args ...any) *Problem {
	return &Problem{Line: 1, Column: 1, Message: fmt.Sprintf(format, args...)}
}

// list quotes the first few names.
func list(names []string) string {
	const most = 8
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
