package reports

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/rules/english"
	"github.com/tableodds/tableodds/sim"
)

// Sensitivity is the settings of a rule, ranked by how far each moves a figure.
func Sensitivity(s *sim.Sensitivity) *Answer {
	return &Answer{
		noun:     "a sensitivity",
		document: func(Options) *doc.Document { return sensitivityDocument(s) },
		flat:     func(Options) *doc.Table { return flatSensitivity(s) },
		json:     asJSON(s),
		picture:  func(Options) picture { return sensitivityPicture(s) },
	}
}

func sensitivityDocument(s *sim.Sensitivity) *doc.Document {
	baseline := quantityOf(s.Baseline, s.Probability)
	ends := make([][]quantity, len(s.Swings))
	widest := 0.0
	for i, swing := range s.Swings {
		ends[i] = []quantity{quantityOf(swing.Low.Estimate, s.Probability), quantityOf(swing.High.Estimate, s.Probability), baseline}
		widest = max(widest, swing.Swing.Value)
	}
	round := roundingFor(append(ends, []quantity{baseline})...)
	now := round.withMargin(baseline)
	t := &doc.Table{Title: "What moves " + figureName(&s.Subject, s.Figure) + ", now " + now.Text, Keys: 1, Columns: []doc.Column{
		{Title: "setting"}, figureColumn("now"), figureColumn("lowest"), figureColumn("highest"), figureColumn("swing"), {Bars: true},
	}}
	if now.Detail != "" {
		t.Title += " (" + now.Detail + ")"
	}
	var assumed, unclear []string
	for i, swing := range s.Swings {
		name, low, high := doc.Text(cmp.Or(s.Called.Settings[swing.Setting], swing.Setting)), round.cell(ends[i][0]), round.cell(ends[i][1])
		low.Detail, high.Detail = "at "+swing.Low.At, "at "+swing.High.At
		moved := change(swing.Swing, s.Probability)
		moved.Text = strings.TrimPrefix(moved.Text, "+")
		if ci := swing.Swing.CI; ci != nil && ci.Low > 0 && math.IsInf(ci.High, 1) {
			moved = doc.Text(round.interval(quantity{Estimate: swing.Swing}).Text)
		}
		share := 0.0
		if swing.Clear {
			share = swing.Swing.Value / widest
		} else {
			unclear = append(unclear, swing.Setting)
		}
		if swing.Assumed {
			name.Detail = "(assumed)"
		}
		if swing.Assumed && swing.Clear {
			assumed = append(assumed, swing.Setting)
		}
		t.Rows = append(t.Rows, []doc.Cell{name, doc.Text(swing.Current), low, high, moved, {Value: share}})
	}
	note := func(lead string, names []string) {
		if len(names) > 0 {
			t.Notes = append(t.Notes, lead+joinWords(names, " and ")+".")
		}
	}
	note("The figure rests on a guess: it moves with the assumed ", assumed)
	if s.Method == sim.Exact {
		note("No effect: ", unclear)
	} else {
		note("No effect beyond sampling error: ", unclear)
	}
	note("Not varied, for want of a within: ", s.Skipped)
	d := newDocument(&s.Header)
	d.Sections = []doc.Section{subjectSection(&s.Subject)}
	d.Sections[0].Tables = []*doc.Table{t}
	return d
}

// typedCell gives back its kind to a setting's value that has been written as text.
func typedCell(value string) doc.Cell {
	if n, err := strconv.ParseInt(value, 10, 64); err == nil && strconv.FormatInt(n, 10) == value {
		return whole(n)
	}
	if value == "true" || value == "false" {
		return flag(value == "true")
	}
	return doc.Text(value)
}

func flatSensitivity(s *sim.Sensitivity) *doc.Table {
	t := flatTable("Sensitivity", []string{"rank", "setting", "at", "current", "assumed", "figure"}, withEnds("value"), withEnds("swing"), []string{"clear", "notes"})
	t.Keys = 3
	notes := noteCell(runNotes(&s.Header), subjectNotes(&s.Subject))
	for i, swing := range s.Swings {
		for _, point := range swing.Points {
			t.Rows = append(t.Rows, slices.Concat(
				[]doc.Cell{whole(int64(i + 1)), doc.Text(swing.Setting), typedCell(point.At), typedCell(swing.Current), flag(swing.Assumed), doc.Text(s.Figure)},
				flatEstimate(point.Estimate, s.Probability), flatEstimate(swing.Swing, s.Probability), []doc.Cell{flag(swing.Clear), notes}))
		}
	}
	for _, name := range s.Skipped {
		row := make([]doc.Cell, len(t.Columns))
		row[1], row[len(row)-1] = doc.Text(name), doc.Text("Not varied, for want of a within.")
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Tuning is the settings that come nearest to some goals, and the figures that they reach.
func Tuning(t *sim.Tuning) *Answer {
	return &Answer{
		noun:     "a tuning",
		document: func(Options) *doc.Document { return tuningDocument(t) },
		flat:     func(Options) *doc.Table { return flatTuning(t) },
		json:     asJSON(t),
		picture:  func(Options) picture { return tuningPicture(t) },
	}
}

func candidateCells(t *sim.Tuning, c *sim.Candidate) []doc.Cell {
	cells := make([]doc.Cell, len(t.Varied))
	for _, s := range c.Settings {
		if i := slices.Index(t.Varied, s.Name); i >= 0 {
			cells[i] = settingCell(s.Value)
		}
	}
	return cells
}

func tuningDocument(t *sim.Tuning) *doc.Document {
	table := &doc.Table{Title: "Nearest settings", Keys: len(t.Varied), Notes: paragraphs(t.Summary)}
	table.Columns = each(t.Varied, func(name string) doc.Column { return figureColumn(cmp.Or(t.Called.Settings[name], name)) })
	subject := t.Subject
	subject.Settings = heldStill(t.Settings, t.Varied)
	section := subjectSection(&subject)
	for _, goal := range t.Goals {
		table.Columns = append(table.Columns, figureColumn(figureName(&t.Subject, goal.Figure)), doc.Column{Title: "off by", Right: true, Quiet: true})
		section.Facts = append(section.Facts, doc.Fact{Name: "Goal", Value: goal.Text})
	}
	table.Columns = append(table.Columns, doc.Column{Title: "goal"})
	var sought []quantity
	if t.Seeks != nil {
		table.Title, table.Columns = "Best settings", slices.Insert(table.Columns, len(t.Varied), figureColumn(figureName(&t.Subject, t.Seeks.Figure)))
		section.Facts = append(section.Facts, doc.Fact{Name: "Sought", Value: soughtText(t.Seeks, figureName(&t.Subject, t.Seeks.Figure))})
		sought = each(t.Candidates, func(c *sim.Candidate) quantity { return quantityOf(*c.Sought, t.Seeks.Probability) })
	}
	values := make([][]quantity, len(t.Candidates))
	for i, c := range t.Candidates {
		for g, figure := range c.Figures {
			values[i] = append(values[i], quantityOf(figure.Estimate, t.Goals[g].Probability))
		}
	}
	round := roundingFor(values...)
	for i, c := range t.Candidates {
		row := candidateCells(t, c)
		if sought != nil {
			row = append(row, roundingFor(sought).withMargin(sought[i]))
		}
		for g, figure := range c.Figures {
			row = append(row, round.withMargin(values[i][g]), missCell(figure, t.Goals[g].Probability))
		}
		var status doc.Cell
		if len(t.Goals) > 0 {
			status = doc.Cell{Text: string(c.Status), Strong: c.Status == sim.Met}
		}
		table.Rows = append(table.Rows, append(row, status))
	}
	section.Tables = []*doc.Table{dropEmptyColumns(table)}
	d := newDocument(&t.Header)
	d.Sections = []doc.Section{section}
	searched := english.Plural(t.Searched, "combination")
	if t.Possible > float64(t.Searched) {
		searched += ", chosen as the search went, of " + countOf(t.Possible) + ","
	}
	if t.Spent > 0 {
		searched += " with " + english.Plural(t.Spent, "trial") + " in all; the finalists were run again on fresh trials"
	}
	d.Facts = append(d.Facts, doc.Fact{Name: "Searched", Value: strings.TrimSuffix(searched, ",")})
	return d
}

func soughtText(e *sim.Extreme, figure string) string {
	if e.Most {
		return "the highest " + figure
	}
	return "the lowest " + figure
}

// countOf writes a count that may be too large to hold exactly.
func countOf(n float64) string {
	if n < 1e15 {
		return english.Thousands(int64(n))
	}
	return "about " + strconv.FormatFloat(n, 'e', 0, 64)
}

// missCell shows how far a figure is from its goal, to the digits of the figure itself.
func missCell(a sim.Attainment, probability bool) doc.Cell {
	if a.Undefined || a.Miss == 0 {
		return doc.Cell{}
	}
	c := change(sim.Estimate{Value: a.Miss, CI: a.CI}, probability)
	if c.Detail = ""; probability {
		c.Detail = "pts"
	}
	return c
}

func flatTuning(t *sim.Tuning) *doc.Table {
	table := flatTable("Tuning", []string{"rank"}, t.Varied, []string{"goal"}, withEnds("value"), []string{"miss", "status", "trials", "notes"})
	table.Keys = 1 + len(t.Varied)
	notes := noteCell([]doc.Note{{Text: t.Summary}}, runNotes(&t.Header), subjectNotes(&t.Subject))
	for i, c := range t.Candidates {
		var trials doc.Cell
		if c.Trials > 0 {
			trials = whole(c.Trials)
		}
		if t.Seeks != nil {
			table.Rows = append(table.Rows, slices.Concat(
				[]doc.Cell{whole(int64(i + 1))}, candidateCells(t, c), []doc.Cell{doc.Text(soughtText(t.Seeks, t.Seeks.Figure))},
				flatEstimate(*c.Sought, t.Seeks.Probability), []doc.Cell{{}, {}, trials, notes}))
		}
		for g, figure := range c.Figures {
			miss := flatEstimate(sim.Estimate{Value: figure.Miss, Undefined: figure.Undefined}, false)[0]
			table.Rows = append(table.Rows, slices.Concat(
				[]doc.Cell{whole(int64(i + 1))}, candidateCells(t, c), []doc.Cell{doc.Text(t.Goals[g].Text)},
				flatEstimate(figure.Estimate, t.Goals[g].Probability), []doc.Cell{miss, doc.Text(string(figure.Status)), trials, notes}))
		}
	}
	return table
}
