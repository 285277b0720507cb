package reports

import (
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tableodds/tableodds/reports/internal/digits"
	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim"
)

// Flat tables are for spreadsheets and scripts: one figure to a cell, with all its digits, under the
// names that the JSON uses. Each row says which case it is about and carries that case's notes.

func flatTable(title string, headings ...[]string) *doc.Table {
	return &doc.Table{Title: title, Columns: each(slices.Concat(headings...), func(heading string) doc.Column { return doc.Column{Title: heading} })}
}

// withEnds heads an estimate's three cells.
func withEnds(name string) []string { return []string{name, name + "_low", name + "_high"} }

// flatEstimate gives a value and the ends of its interval; those it lacks are empty.
func flatEstimate(e sim.Estimate, probability bool) []doc.Cell {
	cells := make([]doc.Cell, 3)
	if e.Undefined {
		return cells
	}
	cells[0] = rounding{decimals: digits.ExactDecimals}.cell(quantityOf(e, probability))
	if e.CI != nil {
		cells[1], cells[2] = cells[0], cells[0]
		cells[1].Value, cells[2].Value = e.CI.Low, e.CI.High
	}
	return cells
}

func settingCell(v rules.Value) doc.Cell {
	switch v.Kind {
	case rules.Number:
		return whole(v.Number)
	case rules.Flag:
		return flag(v.Flag)
	}
	return doc.Text(v.String())
}

// caseColumns writes the cells that open and close each row of a run.
type caseColumns struct {
	header *sim.Header
	given  []string // the settings that were set or swept
}

func caseColumnsOf(r *sim.Results) caseColumns {
	c := caseColumns{header: &r.Header}
	for _, result := range r.Results {
		for _, s := range slices.Concat(result.Set, result.Swept) {
			c.given = appendNew(c.given, s.Name)
		}
	}
	return c
}

// table heads a flat table with the case's columns around those in the middle.
func (c caseColumns) table(title string, middle ...[]string) *doc.Table {
	own := slices.Concat(slices.Concat(middle...), []string{"method", "trials", "kept", "unresolved", "endless", "notes"})
	opening := []string{"rule", "variant"}
	for _, name := range c.given {
		if slices.Contains(own, name) || slices.Contains(opening, name) {
			name += " (setting)"
		}
		opening = append(opening, name)
	}
	t := flatTable(title, opening, own)
	t.Keys = len(opening)
	return t
}

func (c caseColumns) cells(r *sim.Result) (opening, closing []doc.Cell) {
	opening = append([]doc.Cell{doc.Text(r.Rule), doc.Text(r.Variant)}, make([]doc.Cell, len(c.given))...)
	for _, s := range slices.Concat(r.Set, r.Swept) {
		opening[2+slices.Index(c.given, s.Name)] = settingCell(s.Value)
	}
	closing = []doc.Cell{doc.Text(string(r.Method)), whole(r.Trials), whole(r.Kept), {}, {}}
	if r.Method == sim.Exact {
		closing = []doc.Cell{closing[0], {}, {}, number(r.Unresolved), number(r.Endless)}
	}
	var assumed []doc.Note
	if len(r.Assumptions) > 0 {
		assumed = []doc.Note{{Kind: doc.Assumption, Text: strings.Join(each(r.Assumptions, func(a sim.Assumption) string { return a.Name + " = " + a.Value }), ", ")}}
	}
	return opening, append(closing, noteCell(runNotes(c.header), playNotes(&r.Subject), assumed, caseNotes(c.header, r)))
}

var (
	outcomeHeadings = []string{"measure", "value", "count", "p", "ci_low", "ci_high", "fraction", "at_least", "at_most"}
	momentHeadings  = []string{"mean", "mean_low", "mean_high", "sd"}
)

func outcomeCells(m *sim.Measure, o sim.Outcome) []doc.Cell {
	cells := append([]doc.Cell{doc.Text(m.Name), valueCell(o.Value), {}}, flatEstimate(sim.Estimate{Value: o.P, CI: o.CI}, true)...)
	cells = append(cells, doc.Text(o.Fraction), doc.Cell{}, doc.Cell{})
	if o.CI != nil {
		cells[2] = whole(o.Count)
	}
	if m.Kind == sim.Number {
		cells[7] = flatEstimate(sim.Estimate{Value: o.AtLeast, CI: o.AtLeastCI}, true)[0]
		cells[8] = flatEstimate(sim.Estimate{Value: o.AtMost, CI: o.AtMostCI}, true)[0]
	}
	return cells
}

func momentCells(m *sim.Measure) []doc.Cell {
	if m.Kind == sim.Label || len(m.Outcomes) == 0 {
		return make([]doc.Cell, len(momentHeadings))
	}
	return append(flatEstimate(meanOf(m).Estimate, false), sdCell(m))
}

// measuresOf yields a result's measures, and then each place of its series with the share of trials that reach it.
func measuresOf(r *sim.Result) iter.Seq2[*sim.Measure, sim.Estimate] {
	return func(yield func(*sim.Measure, sim.Estimate) bool) {
		for _, m := range r.Measures {
			if !yield(m, absent.Estimate) {
				return
			}
		}
		for _, series := range r.Series {
			for _, p := range series.Parts {
				if !yield(p.Measure, p.Share) {
					return
				}
			}
		}
	}
}

// writeOutcomes writes CSV with a row for each outcome, with its measure's mean and its case's figures beside it.
func writeOutcomes(w io.Writer, r *sim.Results) error {
	var figures, figureHeadings []string
	for _, result := range r.Results {
		for _, f := range result.Figures {
			if !slices.Contains(figures, f.Name) {
				figures, figureHeadings = append(figures, f.Name), append(figureHeadings, withEnds(f.Name)...)
			}
		}
	}
	var reachHeadings []string
	if slices.ContainsFunc(r.Results, func(r *sim.Result) bool { return r.Series != nil }) {
		reachHeadings = []string{"reached"}
	}
	columns := caseColumnsOf(r)
	return doc.WriteCSV(w, columns.table("", outcomeHeadings, momentHeadings, reachHeadings, figureHeadings), func(yield func([]doc.Cell) bool) {
		for _, result := range r.Results {
			opening, closing := columns.cells(result)
			closing = append(make([]doc.Cell, len(figureHeadings)), closing...)
			for _, f := range result.Figures {
				copy(closing[3*slices.Index(figures, f.Name):], flatEstimate(f.Estimate, f.Probability))
			}
			row, listed := opening, false
			for m, reached := range measuresOf(result) {
				rest := slices.Concat(momentCells(m), flatEstimate(reached, true)[:len(reachHeadings)], closing)
				for _, o := range m.Outcomes {
					row, listed = append(append(row[:len(opening)], outcomeCells(m, o)...), rest...), true
					if !yield(row) {
						return
					}
				}
			}
			// A case with no outcome still gets a row, whose notes say why.
			if !listed && !yield(slices.Concat(opening, make([]doc.Cell, len(outcomeHeadings)+len(momentHeadings)+len(reachHeadings)), closing)) {
				return
			}
		}
	})
}

// resultsWorkbook says each thing once, on sheets of outcomes, measures, figures and cases.
func resultsWorkbook(r *sim.Results, o Options) *doc.Document {
	columns := caseColumnsOf(r)
	cases := columns.table("Cases", []string{"description", "settings"})
	outcomes := columns.table("Outcomes", outcomeHeadings)
	summary := columns.table("Measures", []string{"measure"}, momentHeadings, []string{"skewness", "min", "p5", "p25", "median", "p75", "p95", "max"})
	figures := columns.table("Figures", []string{"figure"}, withEnds("value"), []string{"fraction"})
	for _, result := range r.Results {
		opening, closing := columns.cells(result)
		about := []doc.Cell{doc.Text(sentences(oneLine(result.Description), oneLine(result.VariantDescription))), doc.Text(settingsText(result.Settings))}
		cases.Rows = append(cases.Rows, slices.Concat(opening, about, closing))
		for _, m := range result.Measures {
			for _, o := range m.Outcomes {
				outcomes.Rows = append(outcomes.Rows, slices.Concat(opening, outcomeCells(m, o)))
			}
			if m.Kind == sim.Number && len(m.Outcomes) > 0 {
				row := append(slices.Concat(opening, []doc.Cell{doc.Text(m.Name)}, momentCells(m)), number(m.Skewness), whole(m.Min))
				for _, p := range []float64{0.05, 0.25, 0.5, 0.75, 0.95} {
					row = append(row, quantileCell(m, p))
				}
				summary.Rows = append(summary.Rows, append(row, whole(m.Max)))
			}
		}
		for _, f := range result.Figures {
			figures.Rows = append(figures.Rows, slices.Concat(opening, []doc.Cell{doc.Text(f.Name)}, flatEstimate(f.Estimate, f.Probability), []doc.Cell{doc.Text(f.Fraction)}))
		}
	}
	var sheets []*doc.Table
	for _, f := range families(r, nil) {
		sheets = append(sheets, f.breakdownTables(o)...)
		for _, name := range f.seriesNames() {
			sheets = append(sheets, f.seriesTables(name, math.MaxInt)...)
		}
	}
	for _, t := range []*doc.Table{outcomes, summary, figures, cases} {
		if len(t.Rows) > 0 {
			t.Columns = t.Columns[:len(t.Rows[0])] // only the sheet of cases has the closing columns
			sheets = append(sheets, dropEmptyColumns(t))
		}
	}
	return workbookOf(&doc.Document{Title: "Odds", Facts: provenance(&r.Header), Notes: runNotes(&r.Header)}, sheets...)
}
