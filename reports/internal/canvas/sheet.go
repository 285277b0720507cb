// Package canvas holds a finished drawing and writes it as PNG, SVG or PDF.
//
// A Sheet is a list of shapes with text on top, in points from the top left corner. Text is measured
// once, against the embedded font, so all three formats show the same layout and a test can check that
// no two labels touch. PNG goes through gonum/plot's rasteriser. SVG and PDF are written here, because
// plot's own back ends garble text beyond ASCII in PDF and name no fallback font in SVG.
//
// Nothing is shared between Sheets except the read-only fonts, so any number can be drawn at once.
package canvas

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

// A Sheet is a drawing on white paper.
type Sheet struct {
	Width, Height float64
	Title         string // for screen readers and a PDF's properties
	shapes        []shape
	labels        []Label
	links         []link
}

// A Point is measured right and down from the top left corner.
type Point struct{ X, Y float64 }

// A Box is an upright rectangle.
type Box struct{ Left, Top, Right, Bottom float64 }

// Width is the distance from Left to Right.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is the distance from Top to Bottom.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Overlaps reports whether two boxes share more than an edge.
func (b Box) Overlaps(o Box) bool {
	const slack = 0.01
	return b.Left+slack < o.Right && o.Left+slack < b.Right && b.Top+slack < o.Bottom && o.Top+slack < b.Bottom
}

// A Pen strokes lines. One without Width fills instead.
type Pen struct {
	Colour color.NRGBA
	Width  float64
	Dashes []float64
}

func (p Pen) same(o Pen) bool {
	return p.Colour == o.Colour && p.Width == o.Width && slices.Equal(p.Dashes, o.Dashes)
}

type verb byte

const (
	moveTo  verb = 'M'
	lineTo  verb = 'L'
	curveTo verb = 'C'
	closeUp verb = 'Z'
)

// A step is one piece of a path; only a curve uses the control points.
type step struct {
	verb     verb
	to       Point
	controls [2]Point
}

type shape struct {
	pen   Pen
	steps []step
}

type link struct {
	box  Box
	page int
}

// add joins opaque shapes of one pen, which halves the size of an SVG.
func (s *Sheet) add(pen Pen, steps ...step) {
	if n := len(s.shapes); n > 0 && pen.Colour.A == 255 && s.shapes[n-1].pen.same(pen) {
		s.shapes[n-1].steps = append(s.shapes[n-1].steps, steps...)
		return
	}
	s.shapes = append(s.shapes, shape{pen, steps})
}

// Line draws a straight line.
func (s *Sheet) Line(pen Pen, x0, y0, x1, y1 float64) {
	s.add(pen, step{verb: moveTo, to: Point{x0, y0}}, step{verb: lineTo, to: Point{x1, y1}})
}

// Outline draws the edge of a box.
func (s *Sheet) Outline(pen Pen, b Box) {
	s.add(pen,
		step{verb: moveTo, to: Point{b.Left, b.Top}}, step{verb: lineTo, to: Point{b.Right, b.Top}},
		step{verb: lineTo, to: Point{b.Right, b.Bottom}}, step{verb: lineTo, to: Point{b.Left, b.Bottom}},
		step{verb: closeUp})
}

// Fill paints a box.
func (s *Sheet) Fill(colour color.NRGBA, b Box) {
	if b.Width() > 0 && b.Height() > 0 {
		s.Outline(Pen{Colour: colour}, b)
	}
}

// Link makes a box lead to a page of the PDF, counted from 1.
func (s *Sheet) Link(b Box, page int) { s.links = append(s.links, link{b, page}) }

// Plot lets gonum/plot draw inside a box. Its y axis points up, so there a Sheet's y is negated.
func (s *Sheet) Plot(b Box, paint func(draw.Canvas)) {
	var tape recorder.Canvas
	paint(draw.Canvas{Canvas: &tape, Rectangle: vg.Rectangle{
		Min: vg.Point{X: vg.Length(b.Left), Y: vg.Length(-b.Bottom)},
		Max: vg.Point{X: vg.Length(b.Right), Y: vg.Length(-b.Top)},
	}})
	var pen Pen
	for _, action := range tape.Actions {
		switch a := action.(type) {
		case *recorder.SetColor:
			pen.Colour = color.NRGBAModel.Convert(cmp.Or[color.Color](a.Color, color.Black)).(color.NRGBA)
		case *recorder.SetLineWidth:
			pen.Width = a.Width.Points()
		case *recorder.SetLineDash:
			pen.Dashes = nil
			for _, d := range a.Dashes {
				pen.Dashes = append(pen.Dashes, d.Points())
			}
		case *recorder.Stroke:
			if pen.Width > 0 {
				s.add(pen, stepsOf(a.Path)...)
			}
		case *recorder.Fill:
			s.add(Pen{Colour: pen.Colour}, stepsOf(a.Path)...)
		}
	}
}

// stepsOf converts the paths that plotters make: lines, and arcs for round markers.
func stepsOf(path vg.Path) []step {
	steps := make([]step, 0, len(path))
	for _, c := range path {
		at := Point{c.Pos.X.Points(), -c.Pos.Y.Points()}
		switch c.Type {
		case vg.MoveComp:
			steps = append(steps, step{verb: moveTo, to: at})
		case vg.LineComp:
			steps = append(steps, step{verb: lineTo, to: at})
		case vg.ArcComp:
			steps = append(steps, arc(at, c.Radius.Points(), c.Start, c.Angle)...)
		case vg.CloseComp:
			steps = append(steps, step{verb: closeUp})
		}
	}
	return steps
}

// arc follows a circle with four Bézier curves.
func arc(centre Point, radius, start, sweep float64) []step {
	turn := sweep / 4
	reach := 4.0 / 3 * math.Tan(turn/4)
	at := func(angle, along float64) Point {
		sin, cos := math.Sincos(angle)
		return Point{centre.X + radius*(cos-along*sin), centre.Y - radius*(sin+along*cos)}
	}
	steps := make([]step, 4)
	for i := range steps {
		from := start + float64(i)*turn
		steps[i] = step{curveTo, at(from+turn, 0), [2]Point{at(from, reach), at(from+turn, -reach)}}
	}
	return steps
}

// Place copies another drawing onto this one, scaled, with its top left corner at a point.
func (s *Sheet) Place(o *Sheet, at Point, scale float64) {
	move := func(p Point) Point { return Point{at.X + p.X*scale, at.Y + p.Y*scale} }
	for _, sh := range o.shapes {
		pen := Pen{Colour: sh.pen.Colour, Width: sh.pen.Width * scale}
		for _, d := range sh.pen.Dashes {
			pen.Dashes = append(pen.Dashes, d*scale)
		}
		steps := make([]step, len(sh.steps))
		for i, st := range sh.steps {
			steps[i] = step{st.verb, move(st.to), [2]Point{move(st.controls[0]), move(st.controls[1])}}
		}
		s.shapes = append(s.shapes, shape{pen, steps})
	}
	for _, l := range o.labels {
		l.At = move(l.At)
		l.Font.Size *= scale
		s.labels = append(s.labels, l)
	}
}

// Labels lists the text on the sheet, in the order written.
func (s *Sheet) Labels() []Label { return s.labels }

// Ink is the smallest box around every shape.
func (s *Sheet) Ink() Box {
	ink := Box{s.Width, s.Height, 0, 0}
	for _, sh := range s.shapes {
		for _, st := range sh.steps {
			if st.verb != closeUp {
				ink = Box{min(ink.Left, st.to.X), min(ink.Top, st.to.Y), max(ink.Right, st.to.X), max(ink.Bottom, st.to.Y)}
			}
		}
	}
	return ink
}
