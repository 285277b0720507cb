package reports

import (
	"cmp"
	"slices"

	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/sim"
)

// Grid is the odds chart of a play aid: figures over one or two settings.
func Grid(g *sim.Grid) *Answer {
	return &Answer{
		noun: "an odds chart",
		check: func(o Options) error {
			_, err := newPlayAid(g, o)
			return err
		},
		document: func(o Options) *doc.Document { return checkedPlayAid(g, o).document() },
		flat:     func(o Options) *doc.Table { return flatGrid(g, o) },
		workbook: func(o Options) *doc.Document { return gridWorkbook(g, o) },
		json:     asJSON(g),
		picture:  func(o Options) picture { return checkedPlayAid(g, o).picture() },
		plots:    []Plot{HeatMap, Curves},
	}
}

func checkedPlayAid(g *sim.Grid, o Options) *playAid {
	a, _ := newPlayAid(g, o) // the answer's check has passed
	return a
}

func (g *playAid) document() *doc.Document {
	d := newDocument(&g.Header)
	section := subjectSection(&g.Subject)
	for _, l := range g.Layers {
		if l.Measure == "" {
			section.Facts = append(section.Facts, doc.Fact{Name: "Figure", Value: l.Figure})
		}
	}
	section.Tables = g.tables()
	d.Sections = append(d.Sections, section)
	return d
}

func axisCells(a *sim.Axis) []doc.Cell {
	if a.Numbers != nil {
		return each(a.Numbers, whole)
	}
	return each(a.Values, doc.Text)
}

func layerValues(l *sim.Layer) [][]quantity {
	return each(l.Cells, func(row []sim.Estimate) []quantity {
		return each(row, func(e sim.Estimate) quantity { return quantityOf(e, l.Probability) })
	})
}

// tables gives a table for each layer, or with one axis a single table with a column for each.
func (g *playAid) tables() []*doc.Table {
	if g.Columns != nil {
		return each(g.Layers, func(l sim.Layer) *doc.Table {
			t := g.table(g.Columns.Values, layerValues(&l))
			t.Title, t.Over = cmp.Or(g.options.Title, g.layersTitle([]sim.Layer{l})), capital(g.Columns.Name)
			t.Heat = !g.margins
			if g.options.Title != "" && len(g.Layers) > 1 {
				t.Title += ": " + l.Name
			}
			return t
		})
	}
	t := g.table(each(g.Layers, func(l sim.Layer) string { return l.Name }),
		transposed(each(g.Layers, func(l sim.Layer) []quantity { return slices.Concat(layerValues(&l)...) })))
	t.Heat = len(g.Layers) == 1 || !slices.ContainsFunc(g.Layers, func(l sim.Layer) bool { return !l.Probability })
	t.Title, t.Over = cmp.Or(g.options.Title, g.layersTitle(g.Layers)), g.options.Columns
	return []*doc.Table{t}
}

// playAidDecimals is as fine as a chart at the table needs to be; CSV and JSON have every digit.
const playAidDecimals = 1

// table keeps the cells bare, as on a play aid, and gives the worst margin once, below.
func (g *playAid) table(columns []string, values [][]quantity) *doc.Table {
	rows := axisCells(&g.Rows)
	t := &doc.Table{Keys: 1, Matrix: true, Heat: true, Columns: []doc.Column{keyColumn(capital(g.Rows.Name), rows)}}
	t.Columns = append(t.Columns, each(columns, figureColumn)...)
	round := roundingFor(values...)
	round.oneIn = g.options.OneIn
	if g.Method == sim.Exact {
		round.decimals = playAidDecimals + 1
	}
	round = round.asAsked(g.options.Digits)
	var chanceReach, numberReach float64
	for r, name := range rows {
		row := []doc.Cell{name}
		for _, q := range values[r] {
			row = append(row, round.cell(q))
			switch {
			case q.CI == nil || q.Undefined:
			case q.chance:
				chanceReach = max(chanceReach, 100*q.reach())
			default:
				numberReach = max(numberReach, q.reach())
			}
		}
		t.Rows = append(t.Rows, row)
	}
	t.Notes = marginNotes(&g.Header, chanceReach, numberReach)
	return t
}

// flatGrid keeps the shape of the chart, a block of rows for each figure, so that it can be pasted into
// a play aid. Blocks for the ends of the intervals follow.
func flatGrid(g *sim.Grid, o Options) *doc.Table {
	headings := []string{"value"}
	if g.Columns != nil {
		headings = each(g.Columns.Values, func(value string) string { return g.Columns.Name + "=" + value })
	}
	t := flatTable("Odds", []string{"figure", g.Rows.Name}, headings, []string{"notes"})
	t.Keys = 2
	rows, notes := axisCells(&g.Rows), noteCell(runNotes(&g.Header), subjectNotes(&g.Subject))
	for part := range 3 {
		if part > 0 && g.Method == sim.Exact {
			break
		}
		for _, l := range g.Layers {
			for r, estimates := range l.Cells {
				row := []doc.Cell{doc.Text(withEnds(l.Figure)[part]), rows[r]}
				for _, e := range estimates {
					cell := flatEstimate(e, l.Probability)[part]
					if o.OneIn && part == 0 && l.Probability {
						cell = doc.Text(rounding{oneIn: true}.asAsked(o.Digits).cell(quantityOf(e, true)).Text)
					}
					row = append(row, cell)
				}
				t.Rows = append(t.Rows, append(row, notes))
			}
		}
	}
	return dropEmptyColumns(t)
}

func gridWorkbook(g *sim.Grid, o Options) *doc.Document {
	d := checkedPlayAid(g, o).document()
	d.Title, d.Facts = g.Rule, provenance(&g.Header)
	if g.Method != sim.Exact {
		intervals := flatGrid(g, Options{})
		intervals.Title = "Intervals"
		d.Sections[0].Tables = append(d.Sections[0].Tables, intervals)
	}
	return d
}
