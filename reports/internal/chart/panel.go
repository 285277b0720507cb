package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tableodds/tableodds/reports/internal/canvas"
)

const (
	// mostPanels keeps a picture to a few pages' length. The tables have the rest.
	mostPanels = 120

	panelHeight = 160
)

// A panel is a box of the sheet with a scale along each side.
type panel struct {
	*canvas.Sheet
	box  canvas.Box
	x, y scale
}

func (p panel) across(x float64) float64 { return p.x.at(x, p.box.Left, p.box.Right) }
func (p panel) up(y float64) float64     { return p.y.at(y, p.box.Bottom, p.box.Top) }

// plot has gonum's plotters draw in the panel, in the units of its scales.
func (p panel) plot(plotters ...plot.Plotter) {
	axes := &plot.Plot{
		X: plot.Axis{Min: p.x.low, Max: p.x.high, Scale: plot.LinearScale{}},
		Y: plot.Axis{Min: p.y.low, Max: p.y.high, Scale: plot.LinearScale{}},
	}
	p.Plot(p.box, func(c draw.Canvas) {
		for _, plotter := range plotters {
			plotter.Plot(c, axes)
		}
	})
}

// A panelGrid is one panel, or several small ones on the same scales.
type panelGrid struct {
	names          []string // one for each panel; a lone panel's may be empty
	columns        int
	x, y           ruler
	xLabel, yLabel string
	paint          func(n int, p panel)
}

func (g panelGrid) draw(f *frame) {
	height, ySteps := float64(panelHeight), 6
	if len(g.names) > 1 {
		height, ySteps = 62, 3
	}
	y := g.y.steps(ySteps)
	const between = 14
	left := f.left + y.widestLabel() + 4
	width := (f.right-4-left+between)/float64(g.columns) - between
	x := g.x.across(width)

	f.paragraph(quietFont, g.yLabel)
	for first := 0; first < len(g.names); first += g.columns {
		names := g.names[first:min(first+g.columns, len(g.names))]
		font, tallest := groupFont, 0.0
		if g.columns > 2 {
			font.Size = 8
		}
		for _, name := range names {
			tallest = max(tallest, font.Wrap(name, width).Height())
		}
		if tallest > 0 {
			f.y += 4
		}
		top := f.y + tallest + gap
		for column, name := range names {
			from := left + float64(column)*(width+between)
			title := font.Wrap(name, width)
			f.Write(title, from, top-3-title.Height(), canvas.Left)
			p := panel{f.Sheet, canvas.Box{Left: from, Top: top, Right: from + width, Bottom: top + height}, x, y}
			p.rule(column == 0)
			g.paint(first+column, p)
			f.Line(axisPen, p.box.Left, p.box.Bottom, p.box.Right, p.box.Bottom)
			reach := float64(between/2 - 1)
			f.y = writeTicks(f.Sheet, x, p.box, p.box.Left-reach, p.box.Right+reach)
		}
	}
	f.y += 2
	f.centred(quietFont, g.xLabel, left, f.right)
}

// rule draws the level grid lines, and their labels if asked.
func (p panel) rule(labelled bool) {
	for _, t := range p.y.ticks {
		y := p.up(t.Value)
		p.Line(gridPen, p.box.Left, y, p.box.Right, y)
		if labelled {
			p.Write(tickFont.Line(t.Label), p.box.Left-4, y-tickFont.Leading()/2, canvas.Right)
		}
	}
}

// clearGrid rubs out the grid line that would strike through a label.
func (p panel) clearGrid(label canvas.Box) {
	for _, t := range p.y.ticks {
		if y := p.up(t.Value); y > label.Top && y < label.Bottom-0.5 {
			p.Fill(white, canvas.Box{Left: label.Left, Top: y - 0.5, Right: label.Right, Bottom: y + 0.5})
		}
	}
}

// writeTicks marks a scale under a box and returns the y below its labels. A label that would stray past
// from or to is moved in, or left out if it would then touch its neighbour.
func writeTicks(s *canvas.Sheet, x scale, b canvas.Box, from, to float64) float64 {
	const drop = 5.5 // clears the lowest label of the other axis
	free := from
	for _, t := range x.ticks {
		at := x.at(t.Value, b.Left, b.Right)
		s.Line(axisPen, at, b.Bottom, at, b.Bottom+3)
		text := tickFont.Line(t.Label)
		half := text.Width() / 2
		if at = min(max(at, from+half), to-half); at-half >= free-0.001 {
			s.Write(text, at, b.Bottom+drop, canvas.Centre)
			free = at + half + 2
		}
	}
	return b.Bottom + drop + tickFont.Leading()
}

// firstPanels drops the series past mostPanels, and says so.
func firstPanels(f *frame, series []Series) []Series {
	if len(series) > mostPanels {
		f.note(leftOut(mostPanels, len(series)))
		return series[:mostPanels]
	}
	return series
}

func leftOut(shown, all int) string {
	return "Only the first " + wholeText(float64(shown)) + " of " + wholeText(float64(all)) + " are drawn; the table has them all."
}

func namesOf(series []Series) []string {
	names := make([]string, len(series))
	for i, s := range series {
		names[i] = s.Name
	}
	return names
}
