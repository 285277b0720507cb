package sim

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/tableodds/tableodds/rules"
)

// marshal leaves <, > and & alone: escaping them is the outer encoder's choice.
func marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(out.Bytes()), err
}

// only points at v if it applies, for a field that is otherwise left out.
func only[T any](applies bool, v *T) *T {
	if applies {
		return v
	}
	return nil
}

// MarshalJSON leaves out the fields that do not apply to the result's method.
func (r Result) MarshalJSON() ([]byte, error) {
	type fields Result
	type summary struct {
		Subject
		Program    string   `json:"program,omitempty"`
		Method     Method   `json:"method"`
		Trials     *int64   `json:"trials,omitempty"`
		Kept       *int64   `json:"kept,omitempty"`
		Unresolved *float64 `json:"unresolved,omitempty"`
	}
	type rest struct{ *fields } // a level down, so that summary's fields hide these
	exact := r.Method == Exact
	return marshal(struct {
		summary
		rest
	}{
		summary{r.Subject, r.Program, r.Method, only(!exact, &r.Trials), only(!exact, &r.Kept), only(exact, &r.Unresolved)},
		rest{(*fields)(&r)},
	})
}

// MarshalJSON leaves out the fields that do not apply to the measure's kind.
func (m Measure) MarshalJSON() ([]byte, error) {
	type outcome struct {
		Value     Value     `json:"value"`
		Count     *int64    `json:"count,omitempty"`
		P         float64   `json:"p"`
		CI        *Interval `json:"ci,omitempty"`
		Fraction  string    `json:"fraction,omitempty"`
		AtLeast   *float64  `json:"at_least,omitempty"`
		AtLeastCI *Interval `json:"at_least_ci,omitempty"`
		AtMost    *float64  `json:"at_most,omitempty"`
		AtMostCI  *Interval `json:"at_most_ci,omitempty"`
	}
	number := m.Kind == Number && len(m.Outcomes) > 0
	hasMean := number || m.Kind == Flag
	outcomes := make([]outcome, len(m.Outcomes))
	for i := range m.Outcomes {
		o := &m.Outcomes[i]
		outcomes[i] = outcome{o.Value, only(o.CI != nil, &o.Count), o.P, o.CI, o.Fraction,
			only(number, &o.AtLeast), o.AtLeastCI, only(number, &o.AtMost), o.AtMostCI}
	}
	return marshal(struct {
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
		Outcomes     []outcome  `json:"outcomes"`
	}{m.Name, m.Kind, only(hasMean, &m.Mean), m.MeanCI, m.MeanFraction, only(hasMean, &m.SD),
		only(number, &m.Min), only(number, &m.Max), only(number, &m.Skewness), m.Quantiles, outcomes})
}

type figureFields Figure

type savedFigure struct {
	*figureFields
	Counts *figureCounts `json:"counts,omitempty"`
}

// MarshalJSON also writes the counts that a simulated figure comes from.
func (f Figure) MarshalJSON() ([]byte, error) {
	return marshal(savedFigure{(*figureFields)(&f), f.counts})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (f *Figure) UnmarshalJSON(data []byte) error {
	saved := savedFigure{figureFields: (*figureFields)(f)}
	err := json.Unmarshal(data, &saved)
	f.counts = saved.Counts
	return err
}

// MarshalJSON writes a number, boolean or string.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Kind == Label {
		return marshal(v.Label)
	}
	return []byte(v.String()), nil
}

// UnmarshalJSON reads a whole number, boolean or string.
func (v *Value) UnmarshalJSON(data []byte) error {
	switch text := string(data); {
	case text == "true":
		*v = Value{Kind: Flag, Number: 1}
	case text == "false":
		*v = Value{Kind: Flag}
	case bytes.HasPrefix(data, []byte(`"`)):
		*v = Value{Kind: Label}
		return json.Unmarshal(data, &v.Label)
	default:
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return fmt.Errorf("an outcome's value is %.40s, not a whole number, flag or label", text)
		}
		*v = Value{Kind: Number, Number: n}
	}
	return nil
}

// MarshalJSON writes [low, high].
func (in Interval) MarshalJSON() ([]byte, error) {
	return json.Marshal([2]*float64{only(!math.IsInf(in.Low, 0), &in.Low), only(!math.IsInf(in.High, 0), &in.High)})
}

// UnmarshalJSON reads [low, high].
func (in *Interval) UnmarshalJSON(data []byte) error {
	var ends []*float64
	if json.Unmarshal(data, &ends) != nil || len(ends) != 2 {
		return fmt.Errorf("an interval is %.40q, not two numbers", data)
	}
	*in = Interval{math.Inf(-1), math.Inf(1)}
	if ends[0] != nil {
		in.Low = *ends[0]
	}
	if ends[1] != nil {
		in.High = *ends[1]
	}
	return nil
}

// MarshalJSON writes an object.
func (s Settings) MarshalJSON() ([]byte, error) {
	object := rules.Value{Kind: rules.Record}
	for _, setting := range s {
		object.Names = append(object.Names, setting.Name)
		object.Items = append(object.Items, setting.Value)
	}
	return object.MarshalJSON()
}

// UnmarshalJSON reads an object.
func (s *Settings) UnmarshalJSON(data []byte) error {
	var object rules.Value
	if err := object.UnmarshalJSON(data); err != nil {
		return fmt.Errorf("in the settings, %w", err)
	}
	if object.Kind != rules.Record {
		return errors.New("the settings are not an object")
	}
	*s = nil
	for i, name := range object.Names {
		*s = append(*s, Setting{name, object.Items[i]})
	}
	return nil
}
