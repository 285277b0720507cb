package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tableodds/tableodds/reports/internal/chart"
	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/sim"
)

// Matchups is every unit of a roster against every other: the scores, the matrix and the mix.
func Matchups(m *sim.Matchups) *Answer {
	return &Answer{
		noun:     "matchups",
		document: func(Options) *doc.Document { return matchupsDocument(m) },
		flat:     func(Options) *doc.Table { return flatMatchups(m) },
		workbook: func(Options) *doc.Document {
			d := matchupsDocument(m)
			return workbookOf(d, append(d.Sections[0].Tables, flatMatchups(m))...)
		},
		json:    asJSON(m),
		picture: func(Options) picture { return matchupsPicture(m) },
	}
}

func isScored(m *sim.Matchups) bool { return m.Foes == nil }

// unitFigure is a unit's score, or else its mean.
func unitFigure(u *sim.Unit) sim.Estimate {
	if u.Strength == nil {
		return *u.Mean
	}
	return sim.Estimate{Value: u.Score, CI: u.CI}
}

// byStrength gives the order of the rows and of the columns: the strongest first, if the figure is a chance.
func byStrength(m *sim.Matchups) (rows, columns []int) {
	order := func(units []*sim.Unit, sign float64) []int {
		places := make([]int, len(units))
		for i := range places {
			places[i] = i
		}
		if m.Probability {
			slices.SortStableFunc(places, func(i, j int) int {
				return cmp.Compare(sign*unitFigure(units[j]).Value, sign*unitFigure(units[i]).Value)
			})
		}
		return places
	}
	if rows = order(m.Units, 1); isScored(m) {
		return rows, rows
	}
	return rows, order(m.Foes, -1)
}

// matchupsGrid lays the matrix out as an odds chart.
func matchupsGrid(m *sim.Matchups) *sim.Grid {
	rows, columns := byStrength(m)
	foes := m.Foes
	if isScored(m) {
		foes = m.Units
	}
	layer := sim.Layer{Figure: m.Figure, Name: m.Figure, Probability: m.Probability, Cells: each(rows, func(i int) []sim.Estimate {
		return each(columns, func(j int) sim.Estimate { return m.Cells[i][j] })
	})}
	return &sim.Grid{Header: m.Header, Subject: m.Subject, Layers: []sim.Layer{layer},
		Rows:    sim.Axis{Name: m.Us, Values: each(rows, func(i int) string { return m.Units[i].Name })},
		Columns: &sim.Axis{Name: m.Them, Values: each(columns, func(j int) string { return foes[j].Name })}}
}

func matchupsDocument(m *sim.Matchups) *doc.Document {
	rows, columns := byStrength(m)
	section, g := subjectSection(&m.Subject), matchupsGrid(m)
	cells := (&playAid{Grid: *g}).table(g.Columns.Values, layerValues(&g.Layers[0]))
	cells.Title, cells.Over = figureName(&m.Subject, m.Figure)+" in each pairing", capital(m.Them)
	if isScored(m) {
		section.Tables = []*doc.Table{scoresTable(m, rows), foesTable(m, rows), cells}
	} else {
		section.Tables = []*doc.Table{cells, meansTable(m, m.Us, m.Units, rows), meansTable(m, m.Them, m.Foes, columns)}
	}
	d := newDocument(&m.Header)
	d.Sections = []doc.Section{section}
	return d
}

// changeCells gives what a unit had without the variant, and the difference; both are empty if there is no variant.
func changeCells(u *sim.Unit, round rounding, probability bool) []doc.Cell {
	if u.Change == nil {
		return make([]doc.Cell, 2)
	}
	moved := change(*u.Change, probability)
	moved.Strong = u.Change.Value != 0 && (u.Change.CI == nil || u.Change.CI.Low > 0 || u.Change.CI.High < 0)
	return []doc.Cell{round.cell(quantityOf(*u.Before, probability)), moved}
}

// unitRounding gives exact figures no more digits than a designer can use.
func unitRounding(h *sim.Header, values []quantity) rounding {
	if h.Method == sim.Exact {
		return rounding{decimals: 2}
	}
	return roundingFor(values)
}

func meansTable(m *sim.Matchups, seat string, units []*sim.Unit, order []int) *doc.Table {
	t := &doc.Table{Title: "Mean for each " + seat, Keys: 1, Columns: []doc.Column{{Title: seat}, figureColumn("mean"), figureColumn("before"), figureColumn("change")}}
	means := each(units, func(u *sim.Unit) quantity { return quantityOf(*u.Mean, m.Probability) })
	round := unitRounding(&m.Header, means)
	for _, i := range order {
		t.Rows = append(t.Rows, append([]doc.Cell{doc.Text(units[i].Name), round.withMargin(means[i])}, changeCells(units[i], round, m.Probability)...))
	}
	return dropEmptyColumns(t)
}

func rankText(u *sim.Unit) string {
	if u.Tied {
		return strconv.Itoa(u.Rank) + "="
	}
	return strconv.Itoa(u.Rank)
}

func mixCell(u *sim.Unit) doc.Cell {
	c := doc.Cell{Kind: doc.Chance, Value: u.Mix, Text: fmt.Sprintf("%.0f%%", 100*u.Mix)}
	if u.Mix > 1e-9 && u.Mix < 0.005 {
		c.Text = "<1%"
	}
	return c
}

func scoresTable(m *sim.Matchups, order []int) *doc.Table {
	t := &doc.Table{Title: "Scores", Keys: 2, Columns: []doc.Column{
		figureColumn("rank"), {Title: "unit"}, figureColumn("score"), figureColumn("before"), figureColumn("change"), figureColumn("mix"), {Bars: true},
	}}
	scores := each(m.Units, func(u *sim.Unit) quantity { return quantityOf(unitFigure(u), true) })
	round := unitRounding(&m.Header, scores)
	for _, i := range order {
		u := m.Units[i]
		t.Rows = append(t.Rows, slices.Concat([]doc.Cell{doc.Text(rankText(u)), doc.Text(u.Name), round.withMargin(scores[i])},
			changeCells(u, round, true), []doc.Cell{mixCell(u), {Value: u.Score}}))
	}
	t.Notes = []string{"A score is the mean chance against the other units, from both seats, with a draw as a half. " +
		"The mix is how often shrewd players would field each unit: nobody takes one at 0%."}
	if m.Method != sim.Exact {
		t.Notes[0] += " It rests on sampled chances, so between closely matched units it can shift."
	}
	if slices.ContainsFunc(m.Units, func(u *sim.Unit) bool { return u.Tied }) {
		t.Notes = append(t.Notes, "Ranks marked = are not shown to differ.")
	}
	t.Notes = append(t.Notes, seatNote(m))
	return dropEmptyColumns(t)
}

func seatNote(m *sim.Matchups) string {
	first := *m.FirstSeat
	low, high := first.Value, first.Value
	if first.CI != nil {
		low, high = first.CI.Low, first.CI.High
	}
	const unseen = 0.0005
	lead := fmt.Sprintf("Over all pairings the first seat, %s, has a chance of %s", m.Us, chartRounding.cell(quantityOf(first, true)).Text)
	switch {
	case low > 0.5+unseen:
		return lead + fmt.Sprintf(", so going first is worth %.1f points, or more if there are draws.", 100*math.Abs(first.Value-0.5))
	case high < 0.5-unseen:
		return lead + ". What it lacks of 50% is draws, or an edge from going second; this figure cannot tell which."
	}
	return lead + ", which shows no edge from going first, unless draws hide it."
}

func foesTable(m *sim.Matchups, order []int) *doc.Table {
	const mostNamed = 3
	t := &doc.Table{Title: "Foes", Keys: 1, Columns: []doc.Column{{Title: "unit"}, {Title: "does best against"}, {Title: "does worst against"}, {Title: "outdone by", Prose: true}}}
	foe := func(f sim.Foe) doc.Cell {
		return doc.Cell{Text: f.Name, Detail: plottedShort(quantityOf(f.Estimate, true)).Text}
	}
	for _, i := range order {
		u := m.Units[i]
		better := u.OutdoneBy
		if len(better) > mostNamed+1 {
			better = append(slices.Clone(better[:mostNamed]), fmt.Sprintf("%d more", len(better)-mostNamed))
		}
		var outdone doc.Cell
		if better != nil {
			outdone.Text, t.Notes = joinWords(better, " and "), []string{"A unit is outdone by one that does better than it against every foe."}
		}
		t.Rows = append(t.Rows, []doc.Cell{doc.Text(u.Name), foe(u.BestFoe), foe(u.WorstFoe), outdone})
	}
	return dropEmptyColumns(t)
}

// flatMatchups has a row for each pairing, with the first unit's own figures beside it.
func flatMatchups(m *sim.Matchups) *doc.Table {
	own, foes := "score", m.Units
	if !isScored(m) {
		own, foes = "mean", m.Foes
	}
	t := flatTable("Pairings", []string{"us", "them", "figure"}, withEnds("value"), withEnds(own), []string{"rank", "mix"}, withEnds("change"), []string{"notes"})
	t.Keys = 2
	notes := noteCell(runNotes(&m.Header), subjectNotes(&m.Subject))
	for i, u := range m.Units {
		about := append(flatEstimate(unitFigure(u), m.Probability), make([]doc.Cell, 5)...)
		if u.Strength != nil {
			about[3], about[4] = whole(int64(u.Rank)), mixCell(u)
		}
		if u.Change != nil {
			copy(about[5:], flatEstimate(*u.Change, false))
		}
		for j, foe := range foes {
			t.Rows = append(t.Rows, slices.Concat([]doc.Cell{doc.Text(u.Name), doc.Text(foe.Name), doc.Text(m.Figure)}, flatEstimate(m.Cells[i][j], m.Probability), about, []doc.Cell{notes}))
		}
	}
	return t
}

func matchupsPicture(m *sim.Matchups) picture {
	heat := (&playAid{Grid: *matchupsGrid(m)}).heatMap()
	heat.Rows.Label, heat.Columns.Label = "", "against"
	p := picture{header: &m.Header, subjects: []*sim.Subject{&m.Subject}}
	if !isScored(m) {
		heat.Rows.Label, heat.Columns.Label = capital(settingWords(&m.Subject, m.Us)), capital(settingWords(&m.Subject, m.Them))
		p.charts = []chart.Chart{heat}
		return p
	}
	heat.Heading = headed(&m.Subject, figureTitle(&m.Subject, m.Figure)+", for each unit against each foe, the strongest first")
	scores := chart.Dots{
		Heading: chart.Heading{Title: "Scores against the whole roster"}, Axis: chart.Axis{Label: "Mean chance, from both seats", Percent: true},
		Marks: []float64{0.5}, Columns: []string{"score", "fielded"},
	}
	rows, _ := byStrength(m)
	for _, i := range rows {
		u := m.Units[i]
		score := chartRounding.plotted(quantityOf(unitFigure(u), true))
		row := chart.DotRow{Name: u.Name, Value: score, Figures: []string{score.Text, mixCell(u).Text}}
		if u.Change != nil {
			row.Figures, scores.Columns = append(row.Figures, change(*u.Change, true).Text), append(scores.Columns[:2], "change")
		}
		scores.Rows = append(scores.Rows, row)
	}
	p.charts = []chart.Chart{heat, scores}
	return p
}
