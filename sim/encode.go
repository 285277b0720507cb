package sim

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
)

// An encoder writes a run into one buffer. Left to itself, package json would copy
// and rescan a million outcomes once for each type that they are nested in.
type encoder struct {
	out []byte
	err error
}

// MarshalJSON writes the format of docs/results.md.
func (r Results) MarshalJSON() ([]byte, error) {
	const perOutcome = 320 // bytes, at the most or thereabouts
	size := 0
	for _, result := range r.Results {
		for _, m := range result.Measures {
			size += perOutcome * (1 + len(m.Outcomes))
		}
	}
	e := encoder{out: make([]byte, 0, size)}
	e.text("{")
	e.fields(r.Header)
	e.list("results", len(r.Results), func(i int) { e.result(r.Results[i]) })
	e.fields(struct {
		Curves []*Curve `json:"curves,omitempty"`
	}{r.Curves})
	e.text("}")
	return e.out, e.err
}

// MarshalJSON leaves out the fields that do not apply to the result's method.
func (r Result) MarshalJSON() ([]byte, error) {
	var e encoder
	e.result(&r)
	return e.out, e.err
}

// MarshalJSON leaves out the fields that do not apply to the measure's kind.
func (m Measure) MarshalJSON() ([]byte, error) {
	var e encoder
	e.measure(&m)
	return e.out, e.err
}

// MarshalJSON writes a number, boolean or string.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Kind == Label {
		return json.Marshal(v.Label)
	}
	return []byte(v.String()), nil
}

// MarshalJSON writes [low, high].
func (in Interval) MarshalJSON() ([]byte, error) {
	var e encoder
	e.interval("", &in)
	return e.out, nil
}

// only points at v if it applies, for a field that is otherwise left out.
func only[T any](applies bool, v *T) *T {
	if applies {
		return v
	}
	return nil
}

func (e *encoder) result(r *Result) {
	exact := r.Method == Exact
	e.text("{")
	e.fields(struct {
		*Subject
		Program    string   `json:"program,omitempty"`
		Method     Method   `json:"method"`
		Trials     *int64   `json:"trials,omitempty"`
		Kept       *int64   `json:"kept,omitempty"`
		Partial    bool     `json:"partial,omitempty"`
		Unresolved *float64 `json:"unresolved,omitempty"`
		Endless    float64  `json:"endless,omitempty"`
		Discarded  float64  `json:"discarded,omitempty"`
	}{&r.Subject, r.Program, r.Method, only(!exact, &r.Trials), only(!exact, &r.Kept), r.Partial, only(exact, &r.Unresolved), r.Endless, r.Discarded})
	e.list("measures", len(r.Measures), func(i int) { e.measure(r.Measures[i]) })
	e.fields(struct {
		Figures      []*Figure     `json:"figures,omitempty"`
		Verification *Verification `json:"verification,omitempty"`
		Warnings     []string      `json:"warnings,omitempty"`
	}{r.Figures, r.Verification, r.Warnings})
	e.text("}")
}

func (e *encoder) measure(m *Measure) {
	number, hasMean := m.Kind == Number, m.Kind != Label
	e.text("{")
	e.fields(struct {
		Name         string     `json:"name"`
		Kind         Kind       `json:"kind"`
		Mean         *float64   `json:"mean,omitempty"`
		MeanCI       *Interval  `json:"mean_ci,omitempty"`
		MeanFraction string     `json:"mean_fraction,omitempty"`
		SD           *float64   `json:"sd,omitempty"`
		Min          *int64     `json:"min,omitempty"`
		Max          *int64     `json:"max,omitempty"`
		Skewness     *float64   `json:"skewness,omitempty"`
		Quantiles    []Quantile `json:"quantiles,omitempty"`
	}{m.Name, m.Kind, only(hasMean, &m.Mean), m.MeanCI, m.MeanFraction, only(hasMean, &m.SD),
		only(number, &m.Min), only(number, &m.Max), only(number, &m.Skewness), m.Quantiles})
	e.list("outcomes", len(m.Outcomes), func(i int) { e.outcome(&m.Outcomes[i]) })
	e.text("}")
}

func (e *encoder) outcome(o *Outcome) {
	value, _ := o.Value.MarshalJSON() // a string always can be
	e.out = append(append(e.out, `{"value":`...), value...)
	if o.CI != nil {
		e.out = strconv.AppendInt(append(e.out, `,"count":`...), o.Count, 10)
	}
	e.float(`,"p":`, o.P)
	e.interval(`,"ci":`, o.CI)
	if o.Fraction != "" {
		e.out = strconv.AppendQuote(append(e.out, `,"fraction":`...), o.Fraction) // only digits and a slash
	}
	if o.Value.Kind == Number {
		e.float(`,"at_least":`, o.AtLeast)
		e.interval(`,"at_least_ci":`, o.AtLeastCI)
		e.float(`,"at_most":`, o.AtMost)
		e.interval(`,"at_most_ci":`, o.AtMostCI)
	}
	e.text("}")
}

func (e *encoder) text(text string) { e.out = append(e.out, text...) }

// fields adds a struct's fields to the object being written.
func (e *encoder) fields(v any) {
	object, err := json.Marshal(v)
	if e.err = cmp.Or(e.err, err); len(object) > len("{}") {
		if e.out[len(e.out)-1] != '{' {
			e.text(",")
		}
		e.out = append(e.out, object[1:len(object)-1]...)
	}
}

// list adds an array to an object that has some field already.
func (e *encoder) list(name string, length int, item func(int)) {
	e.text(`,"` + name + `":[`)
	for i := range length {
		if i > 0 {
			e.text(",")
		}
		item(i)
	}
	e.text("]")
}

func (e *encoder) float(before string, x float64) {
	e.text(before)
	switch size := math.Abs(x); {
	case !(size <= math.MaxFloat64):
		e.text("null")
	case size != 0 && size < 1e-6 || size >= 1e21:
		e.out = strconv.AppendFloat(e.out, x, 'e', -1, 64)
	default:
		e.out = strconv.AppendFloat(e.out, x, 'f', -1, 64)
	}
}

func (e *encoder) interval(before string, in *Interval) {
	if in != nil {
		e.text(before)
		e.float("[", in.Low)
		e.float(",", in.High)
		e.text("]")
	}
}
