package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tableodds/tableodds/reports/internal/chart"
	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/rules/english"
	"github.com/tableodds/tableodds/sim"
)

// Test is how the expectations of some rule files fared.
func Test(t *sim.Test) *Answer {
	return &Answer{
		noun:     "a test",
		document: func(Options) *doc.Document { return testDocument(t) },
		flat:     func(Options) *doc.Table { return flatTest(t) },
		json:     asJSON(t),
		picture:  func(Options) picture { return testPicture(t) },
	}
}

func testDocument(t *sim.Test) *doc.Document {
	d := newDocument(&t.Header)
	if t.Method != sim.Exact {
		d.Facts[0].Value = fmt.Sprintf("simulated where not solved, up to %s a case, seed %d, %s intervals", english.Plural(t.Trials, "trial"), t.Seed, confidence(&t.Header))
		d.Facts = append(d.Facts, doc.Fact{Name: "Verdicts", Value: "allow for the number of cases and of looks at them, so they are stricter than the intervals"})
	}
	d.Sections = []doc.Section{{Level: 1, Tables: expectationTables(t.Expectations)}}
	d.Facts = slices.Insert(d.Facts, 0, doc.Fact{Name: "Tested", Value: t.Summary})
	return d
}

// expectationTables gives each file a table. Under it is what went wrong with each that did not hold.
func expectationTables(all []*sim.Expectation) (tables []*doc.Table) {
	for i, e := range all {
		if i == 0 || e.File != all[i-1].File {
			tables = append(tables, &doc.Table{Title: e.File, Keys: 1, Columns: []doc.Column{
				figureColumn("line"), {Title: "status"}, figureColumn("figure"), {Title: "expected", Prose: true},
			}})
		}
		t, q := tables[len(tables)-1], quantityOf(e.Estimate, e.Probability)
		text := e.Text
		if e.Cases > 1 {
			text += fmt.Sprintf(" (the worst of %s is %s)", english.Plural(e.Cases, "case"), settingsText(e.Worst))
		}
		if e.Subject.Play != "" {
			text += " (played " + playWords(e.Subject.Play) + ")"
		}
		if q.Undefined || e.Status != sim.Held {
			t.Notes = append(t.Notes, fmt.Sprintf("Line %d: %s.", e.Line, e.Summary))
		}
		figure := roundingFor([]quantity{q}).withMargin(q)
		if q.CI == nil {
			figure.Detail = ""
		}
		t.Rows = append(t.Rows, []doc.Cell{whole(int64(e.Line)), {Text: string(e.Status), Strong: e.Status == sim.Broken}, figure, doc.Text(text)})
	}
	return tables
}

// expectationSection is a report's page of them.
func expectationSection(all []*sim.Expectation, results []*sim.Result) doc.Section {
	tables := expectationTables(all)
	for _, t := range tables {
		if i := slices.IndexFunc(results, func(r *sim.Result) bool { return r.File == t.Title }); i >= 0 {
			t.Title = cmp.Or(gameWords(&results[i].Subject), t.Title)
		}
	}
	return doc.Section{Level: 1, Title: "Expectations", Panels: []doc.Panel{{Tables: tables}},
		Text: []string{"What the rule files say their odds should be. Each is tested as it is written, whatever settings this report was run with."}}
}

// brokenNotes warns of the broken expectations, for the top of a report.
func brokenNotes(all []*sim.Expectation) (notes []doc.Note) {
	for _, e := range all {
		if e.Status == sim.Broken {
			notes = append(notes, warning(fmt.Sprintf("The expectation at line %d of %s is broken: %s.", e.Line, e.File, e.Summary)))
		}
	}
	return notes
}

func flatTest(t *sim.Test) *doc.Table {
	table := flatTable("Expectations", []string{"file", "line", "expectation", "status", "figure"}, withEnds("value"), []string{"goal_low", "goal_high", "cases", "worst", "trials", "notes"})
	table.Keys = 3
	finite := func(x float64) doc.Cell {
		if math.IsInf(x, 0) {
			return doc.Cell{}
		}
		return number(x)
	}
	for _, e := range t.Expectations {
		var trials doc.Cell
		if e.Trials > 0 {
			trials = whole(e.Trials)
		}
		table.Rows = append(table.Rows, slices.Concat(
			[]doc.Cell{doc.Text(e.File), whole(int64(e.Line)), doc.Text(e.Text), doc.Text(string(e.Status)), doc.Text(e.Figure)},
			flatEstimate(e.Estimate, e.Probability),
			[]doc.Cell{finite(e.Want.Low), finite(e.Want.High), whole(int64(e.Cases)), doc.Text(settingsText(e.Worst)), trials,
				noteCell([]doc.Note{{Text: e.Summary}}, runNotes(&t.Header), playNotes(&e.Subject))}))
	}
	return table
}

// testPicture sets each figure against its goal, those that did not hold first.
func testPicture(t *sim.Test) picture {
	p := picture{header: &t.Header, notes: []string{t.Summary}}
	for _, status := range []sim.Ruling{sim.Broken, sim.Unsettled, sim.Held} {
		for _, e := range t.Expectations {
			if e.Status != status || e.Undefined {
				continue
			}
			s, value := &e.Subject, chartRounding.plotted(quantityOf(e.Estimate, e.Probability))
			wanted := goalWords(sim.Goal{Want: e.Want, Probability: e.Probability})
			p.subjects, p.charts = append(p.subjects, s), append(p.charts, chart.Dots{
				Heading: headed(s, figureTitle(s, e.Figure)+", "+wanted),
				Axis:    chart.Axis{Label: figureWords(s, e.Figure), Percent: e.Probability},
				Marks:   slices.Compact([]float64{e.Want.Low, e.Want.High}),
				Rows:    []chart.DotRow{{Name: capital(settingsWords(s, e.Worst)), Value: value, Hollow: status != sim.Held, Figures: []string{value.Text, string(status)}}},
				Columns: []string{"gives", "goal"},
			})
		}
	}
	p.subjects = p.subjects[:min(len(p.subjects), maxCharts)]
	return p
}
