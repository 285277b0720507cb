package reports

import (
	"fmt"
	"slices"

	"github.com/tableodds/tableodds/reports/internal/chart"
	"github.com/tableodds/tableodds/reports/internal/digits"
	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/rules/english"
	"github.com/tableodds/tableodds/sim"
)

// Playtest is a log of real games set against a rule: what was seen, what was expected, and a verdict.
func Playtest(p *sim.Playtest) *Answer {
	return &Answer{
		noun:     "a playtest",
		document: func(Options) *doc.Document { return playtestDocument(p) },
		flat:     func(Options) *doc.Table { return flatPlaytest(p) },
		json:     asJSON(p),
		picture:  func(o Options) picture { return playtestPicture(p, o) },
	}
}

func playtestDocument(p *sim.Playtest) *doc.Document {
	section := subjectSection(&p.Subject)
	section.Facts = append(section.Facts, doc.Fact{Name: "Log", Value: p.Log + ", " + english.Plural(p.Games, "game")})
	section.Notes = append(section.Notes, remarks(p.Notes)...)
	for _, m := range p.Measures {
		section.Tables = append(section.Tables, loggedTable(m))
	}
	if len(p.Impossible) > 0 {
		t := &doc.Table{Title: "Games that the rule cannot give", Keys: 1, Columns: []doc.Column{figureColumn("row"), {Title: "has", Prose: true}}}
		for _, g := range p.Impossible {
			t.Rows = append(t.Rows, []doc.Cell{whole(int64(g.Row)), doc.Text(g.Values)})
		}
		section.Tables = append(section.Tables, t)
	}
	verdict := doc.Section{Level: 1, Title: "Verdict", Text: []string{p.Summary}}
	for _, c := range p.Varied {
		verdict.Text = append(verdict.Text, c.Summary)
		t := &doc.Table{Title: "The log at each " + c.Setting, Keys: 1, Columns: []doc.Column{figureColumn(c.Setting), {Title: "verdict"}, figureColumn("p-value")}}
		for _, v := range c.Values {
			t.Rows = append(t.Rows, []doc.Cell{settingCell(v.Value), {Text: agreement(v.Agrees), Strong: v.Agrees}, pValueCell(v.PValue)})
		}
		section.Tables = append(section.Tables, t)
	}
	d := newDocument(&p.Header)
	d.Sections = []doc.Section{section, verdict}
	return d
}

func remarks(texts []string) []doc.Note {
	return each(texts, func(text string) doc.Note { return doc.Note{Text: text} })
}

func agreement(agrees bool) string {
	if agrees {
		return "consistent"
	}
	return "doubted"
}

// pValueCell keeps to the digits that a count of made-up logs supports.
func pValueCell(p float64) doc.Cell {
	c := doc.Cell{Kind: doc.Number, Value: p, Text: digits.Number(p, 2), Decimals: 2}
	if p < 0.01 {
		c.Text = "<0.01"
	}
	return c
}

func outcomeCell(o sim.LoggedOutcome) doc.Cell {
	if o.Through != o.Value {
		return doc.Text(stretch(o.Value.String(), o.Through.String()))
	}
	return valueCell(o.Value)
}

func loggedTable(m *sim.LoggedMeasure) *doc.Table {
	t := &doc.Table{Title: m.Name, Keys: 1, Columns: []doc.Column{
		{Title: "outcome", Right: m.Kind == sim.Number}, figureColumn("seen"), figureColumn("expected"), {Title: "usual range", Right: true, Quiet: true},
	}}
	for _, o := range m.Outcomes {
		seen := whole(o.Seen)
		seen.Strong = !m.Agrees && (o.Seen < o.Usual[0] || o.Seen > o.Usual[1])
		expected := doc.Cell{Kind: doc.Number, Value: o.Expected, Text: digits.Number(o.Expected, 1), Decimals: 1}
		if o.Expected < 0.05 {
			expected.Text = "<0.1"
		}
		t.Rows = append(t.Rows, []doc.Cell{outcomeCell(o), seen, expected, doc.Text(fmt.Sprintf("%d–%d", o.Usual[0], o.Usual[1]))})
	}
	note := "Within the luck of " + english.Plural(m.Games, "game") + "."
	if !m.Agrees && m.OffBySettings {
		note = "Game by game, this does not follow the settings as the rule has it."
	} else if !m.Agrees {
		note = "Further off than the luck of " + english.Plural(m.Games, "game") + " would explain."
	}
	if m.Kind == sim.Number {
		note = fmt.Sprintf("Mean %s, against %s expected. %s", digits.Number(m.SeenMean, 2), digits.Number(m.ExpectedMean, 2), note)
	}
	t.Notes = []string{note}
	return t
}

func flatPlaytest(p *sim.Playtest) *doc.Table {
	t := flatTable("Playtest", []string{"measure", "outcome", "seen", "expected", "usual_low", "usual_high", "games", "agrees", "p_value", "notes"})
	t.Keys = 2
	lastRow := func(first, second doc.Cell, agrees bool, pValue float64, note doc.Cell) {
		t.Rows = append(t.Rows, slices.Concat([]doc.Cell{first, second}, make([]doc.Cell, 4), []doc.Cell{whole(int64(p.Games)), flag(agrees), number(pValue), note}))
	}
	for _, m := range p.Measures {
		for _, o := range m.Outcomes {
			t.Rows = append(t.Rows, []doc.Cell{doc.Text(m.Name), outcomeCell(o), whole(o.Seen), number(o.Expected), whole(o.Usual[0]), whole(o.Usual[1]),
				whole(m.Games), flag(m.Agrees), number(m.PValue), {}})
		}
	}
	for _, c := range p.Varied {
		for _, v := range c.Values {
			lastRow(doc.Text("(whole log)"), doc.Text(c.Setting+" = "+v.Value.String()), v.Agrees, v.PValue, doc.Text(c.Summary))
		}
	}
	lastRow(doc.Text("(whole log)"), doc.Cell{}, p.Agrees, p.PValue, noteCell(remarks(append([]string{p.Summary}, p.Notes...)), runNotes(&p.Header), subjectNotes(&p.Subject)))
	return t
}

func playtestPicture(p *sim.Playtest, o Options) picture {
	verdict := "The games do not look like the rule."
	if p.TooFew {
		verdict = "There are too few games to tell."
	} else if p.Agrees {
		verdict = "The games look like the rule."
	}
	drawn := picture{header: &p.Header, subjects: []*sim.Subject{&p.Subject}, measured: true,
		notes: []string{verdict, "The lines on the expected bars span the counts that the rule usually gives."}}
	var measures []*sim.LoggedMeasure
	measures, drawn.err = chosen(o, p.Measures, func(m *sim.LoggedMeasure) []string { return []string{m.Name} })
	for i, m := range measures {
		topic := capital(measureWords(m.Name))
		if m.Name == "result" {
			topic = ruleWords(&p.Subject)
		}
		c := chart.Bars{
			Heading: headed(&p.Subject, about(topic, english.Plural(m.Games, "game")+", seen and expected")),
			Axis:    chart.Axis{Label: "Games"}, Series: []string{"seen", "expected"},
		}
		if i > 0 {
			c.Subtitle = ""
		}
		for _, o := range m.Outcomes {
			name := outcomeWords(o.Value)
			if o.Through != o.Value {
				name = outcomeCell(o).Text
			}
			expected := chart.Estimate{Value: o.Expected, Low: min(o.Expected, float64(o.Usual[0])), High: max(o.Expected, float64(o.Usual[1])), Text: digits.Number(o.Expected, 1)}
			c.Rows = append(c.Rows, chart.BarRow{Name: name, Values: []chart.Estimate{chart.Exactly(float64(o.Seen), english.Thousands(o.Seen)), expected}})
		}
		drawn.charts = append(drawn.charts, c)
	}
	return drawn
}
