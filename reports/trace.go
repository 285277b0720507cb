package reports

import (
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/rules/english"
	"github.com/tableodds/tableodds/sim"
)

// Trace is one trial, roll by roll, with the source line of each.
func Trace(t *sim.Trial) *Answer {
	return &Answer{
		noun:     "a trace",
		document: func(Options) *doc.Document { return traceDocument(t) },
		flat:     func(Options) *doc.Table { return flatTrace(t) },
		json:     asJSON(t),
	}
}

// deepestIndent keeps a rule that calls itself from walking off the page.
const deepestIndent = 8

func traceDocument(t *sim.Trial) *doc.Document {
	table := &doc.Table{Keys: 1, Columns: []doc.Column{
		{Title: "line", Right: true, Quiet: true}, {Title: "what happened", Prose: true}, {Title: "source", Prose: true, Quiet: true},
	}}
	for i, e := range t.Events {
		place, source := strconv.Itoa(e.Line), strings.ReplaceAll(e.Source, "\t", " ")
		if e.File != t.File {
			place = path.Base(filepath.ToSlash(e.File)) + ":" + place
		}
		if i > 0 && e.File == t.Events[i-1].File && e.Line == t.Events[i-1].Line {
			source = ""
		}
		indent := strings.Repeat("· ", max(0, min(e.Depth-t.Events[0].Depth, deepestIndent)))
		table.Rows = append(table.Rows, []doc.Cell{doc.Text(place), {Text: indent + e.Text, Strong: e.Kind == "roll"}, doc.Text(source)})
	}
	which := english.Thousands(t.Number)
	if t.Where != "" {
		which += ", the first in which " + t.Where
	}
	section := subjectSection(&t.Subject)
	section.Facts = append(section.Facts, doc.Fact{Name: "Trial", Value: which + " (seed " + strconv.FormatUint(t.Seed, 10) + ")"})
	section.Tables = []*doc.Table{table}
	return &doc.Document{Notes: runNotes(&t.Header), Sections: []doc.Section{section, {Level: 2, Title: traceEnding(t)}}}
}

func traceEnding(t *sim.Trial) string {
	if t.Fault != "" {
		return "Stopped by a fault: " + t.Fault
	}
	return "Result: " + t.Result
}

func flatTrace(t *sim.Trial) *doc.Table {
	table := flatTable("Trace", []string{"step", "kind", "depth", "rule", "file", "line", "event", "value", "source"})
	for i, e := range t.Events {
		table.Rows = append(table.Rows, []doc.Cell{
			whole(int64(i + 1)), doc.Text(e.Kind), whole(int64(e.Depth)), doc.Text(e.Rule), doc.Text(e.File), whole(int64(e.Line)),
			doc.Text(e.Text), typedCell(e.Value), doc.Text(e.Source),
		})
	}
	ending := noteCell([]doc.Note{{Text: traceEnding(t)}}, runNotes(&t.Header), subjectNotes(&t.Subject))
	table.Rows = append(table.Rows, []doc.Cell{{}, doc.Text("end"), {}, doc.Text(t.Name), {}, {}, ending, typedCell(t.Result), {}})
	return table
}
