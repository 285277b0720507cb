package chart

import (
	"gonum.org/v1/plot/vg/draw"

	"github.com/tableodds/tableodds/reports/internal/canvas"
)

var referencePen = canvas.Pen{Colour: ink, Width: 0.8, Dashes: []float64{3, 2}}

// Dots shows estimates and their intervals against a mark: differences against zero, or candidates
// against a goal.
type Dots struct {
	Heading
	Axis    Axis
	Marks   []float64 // dashed lines; the stretch between two of them is shaded
	Key     [2]string // what a solid dot and a hollow one mean; no legend if empty
	Columns []string  // headings of the rows' Figures
	Rows    []DotRow
}

// A DotRow is one estimate.
type DotRow struct {
	Group   string // a heading over the rows that share it
	Name    string
	Value   Estimate
	Hollow  bool
	Figures []string
}

// Draw lays out the chart.
func (d Dots) Draw() *canvas.Sheet {
	t := rowTable{axis: d.Axis.Label, columns: d.Columns, x: ruler{percent: d.Axis.Percent}}
	t.x.include(d.Marks...)
	for _, r := range d.Rows {
		t.x.cover(r.Value)
		t.rows = append(t.rows, row{r.Group, r.Name, [][]string{r.Figures}, func(l lane) {
			if r.Value.known() {
				l.whisker(r.Value, l.middle())
				dot(l.Sheet, r.Hollow, l.at(r.Value.Value), l.middle())
			}
		}})
	}
	t.x.pad()
	t.behind = func(l lane) {
		if len(d.Marks) == 2 {
			// An open end, as in "at least 30%", runs to the edge.
			l.Fill(rgb(0xe3f1e4), canvas.Box{Left: l.at(d.Marks[0]), Top: l.box.Top, Right: l.at(d.Marks[1]), Bottom: l.box.Bottom})
		}
		for _, m := range d.Marks {
			l.upright(referencePen, m)
		}
	}
	f := t.frame(d.Heading)
	if d.Key[0] != "" {
		f.legend(d.Key[:], 7, func(n int, b canvas.Box) { dot(f.Sheet, n == 1, b.Left+3.5, (b.Top+b.Bottom)/2) })
	}
	t.draw(f)
	return f.finish()
}

// pad keeps dots and marks off the ends of the axis.
func (r *ruler) pad() {
	low, high := r.opened()
	if r.low == 0 && r.high == 0 {
		low, high = -0.01, 0.01
	}
	edge := (high - low) * 0.06
	r.include(low-edge, high+edge)
	r.tight = true
}

func dot(s *canvas.Sheet, hollow bool, x, y float64) {
	mark(s, draw.GlyphStyle{Color: fills[0], Radius: 3.2, Shape: draw.CircleGlyph{}}, x, y)
	if hollow {
		mark(s, draw.GlyphStyle{Color: white, Radius: 2.2, Shape: draw.CircleGlyph{}}, x, y)
	}
}

// A Tornado shows how far a figure moves from its Base when each setting is turned down and up.
type Tornado struct {
	Heading
	Axis    Axis
	Base    float64
	Key     [2]string // what the two bars of a row mean
	Columns []string  // headings of the figures
	Rows    []TornadoRow
}

// A TornadoRow is one setting.
type TornadoRow struct {
	Name    string
	Ends    [2]Estimate
	Figures [2][]string // beside each end's bar
}

// Draw lays out the chart.
func (c Tornado) Draw() *canvas.Sheet {
	t := rowTable{axis: c.Axis.Label, columns: c.Columns, x: ruler{percent: c.Axis.Percent}}
	base := c.Base
	if !finite(base) {
		base = 0
	}
	t.x.include(base)
	for _, r := range c.Rows {
		t.x.cover(r.Ends[0])
		t.x.cover(r.Ends[1])
		t.rows = append(t.rows, row{"", r.Name, r.Figures[:], func(l lane) {
			for n, end := range r.Ends {
				l.valueBar(n, base, end)
			}
		}})
	}
	t.behind = func(l lane) { l.upright(canvas.Pen{Colour: ink, Width: 0.9}, c.Base) }
	f := t.frame(c.Heading)
	f.fillLegend(c.Key[:])
	t.draw(f)
	return f.finish()
}
