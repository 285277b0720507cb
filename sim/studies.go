package sim

// A Grid is an odds chart: figures over one or two axes.
type Grid struct {
	Header
	Subject         // what all the cells have in common
	Rows    Axis    `json:"rows"`
	Columns *Axis   `json:"columns,omitempty"` // nil with one axis
	Layers  []Layer `json:"layers"`            // the figures, or else every outcome
}

// An Axis is a swept setting, "variant" or "rule".
type Axis struct {
	Name    string   `json:"name"`
	Values  []string `json:"values"`
	Numbers []int64  `json:"numbers,omitempty"` // the same, if all are numbers
}

// A Layer is one figure in every cell of a grid.
type Layer struct {
	Figure      string       `json:"figure"`            // `P(result == "killed")`
	Name        string       `json:"name"`              // for a heading or legend: "killed"
	Measure     string       `json:"measure,omitempty"` // if it is an outcome of one
	Probability bool         `json:"probability,omitempty"`
	Cells       [][]Estimate `json:"cells"` // by row, then column; with one axis there is one column
}

// A Comparison sets cases against their baselines.
type Comparison struct {
	Header
	Pairs   []*Pair   `json:"pairs"`
	Results []*Result `json:"results"` // every case compared, baselines too
}

// A Pair is a case and its baseline.
type Pair struct {
	Name         string       `json:"name"` // as short as tells the cases apart: "reckless"
	BaselineName string       `json:"baseline"`
	Result       *Result      `json:"-"`
	Baseline     *Result      `json:"-"`
	Identical    bool         `json:"identical,omitempty"` // the same program, so nothing differs
	Summary      string       `json:"summary"`             // a sentence
	Differences  []Difference `json:"differences"`
}

// A Difference compares one figure of a pair.
type Difference struct {
	Figure      string   `json:"figure"` // "P(lost)", "mean(turns)"
	Probability bool     `json:"probability,omitempty"`
	Baseline    Estimate `json:"baseline"`
	Value       Estimate `json:"value"`
	Difference  Estimate `json:"difference"` // Value - Baseline
	Ratio       Estimate `json:"ratio"`      // Value / Baseline; undefined unless Baseline is above 0 and Value is not below

	Verdict      Verdict `json:"verdict"`
	Words        string  `json:"words"`                   // "higher: 1.8 times as likely"
	PValue       float64 `json:"p_value"`                 // Holm-adjusted over the whole comparison
	TrialsNeeded int64   `json:"trials_needed,omitempty"` // to settle a tie, if the gap seen is real
}

// A Verdict is what a comparison shows about a figure.
type Verdict string

// The verdicts.
const (
	Higher  Verdict = "higher"
	Lower   Verdict = "lower"
	Tie     Verdict = "tie"     // too close to call
	Same    Verdict = "same"    // known to be equal
	Unknown Verdict = "unknown" // the figure is undefined on one side
)

// Sensitivity is how far each setting moves a figure.
type Sensitivity struct {
	Header
	Subject
	Figure      string   `json:"figure"`
	Probability bool     `json:"probability,omitempty"`
	Baseline    Estimate `json:"baseline"`
	Swings      []*Swing `json:"swings"`            // widest first
	Skipped     []string `json:"skipped,omitempty"` // settings with no `within` to vary them over
}

// A Swing is a figure over the span of one setting.
type Swing struct {
	Setting     string   `json:"setting"`
	Description string   `json:"description,omitempty"`
	Current     string   `json:"current"` // its value in the baseline
	Assumed     bool     `json:"assumed,omitempty"`
	Low         Point    `json:"low"`    // where the figure is lowest
	High        Point    `json:"high"`   // and highest
	Swing       Estimate `json:"swing"`  // High - Low
	Clear       bool     `json:"clear"`  // more than sampling error would give
	Points      []Point  `json:"points"` // in the span's order
}

// A Point is a figure at one value of a setting.
type Point struct {
	At string `json:"at"`
	Estimate
}

// Tuning is the settings that come nearest to some goals.
type Tuning struct {
	Header
	Subject
	Goals      []Goal       `json:"goals"`
	Varied     []string     `json:"varied"`
	Searched   int          `json:"searched"`        // combinations of settings
	Spent      int64        `json:"spent,omitempty"` // trials, in all
	Reached    bool         `json:"reached"`         // some candidate meets every goal
	Summary    string       `json:"summary"`         // a sentence or two
	Candidates []*Candidate `json:"candidates"`      // the best few, nearest first
}

// A Goal is a figure and where it should lie.
type Goal struct {
	Text        string   `json:"text"` // "P(lost) = 32%"
	Figure      string   `json:"figure"`
	Probability bool     `json:"probability,omitempty"`
	Want        Interval `json:"want"`                // both ends are equal for `=`; one is infinite for `<=` and `>=`
	Tolerance   float64  `json:"tolerance,omitempty"` // how near counts as `=`

	strict bool // `<` or `>`
}

// A Candidate is one combination of settings, measured on trials that had no part in choosing it.
type Candidate struct {
	Settings Settings     `json:"settings"` // those varied
	Trials   int64        `json:"trials,omitempty"`
	Figures  []Attainment `json:"figures"`  // one for each goal
	Distance float64      `json:"distance"` // from the goals, each miss as a share of its goal
	Status   Status       `json:"status"`   // the worst of its figures'
}

// An Attainment is how a candidate does on one goal.
type Attainment struct {
	Estimate
	Miss   float64 `json:"miss"` // above the goal if positive, below if negative
	Status Status  `json:"status"`
}

// A Status says whether a goal is met.
type Status string

// The statuses.
const (
	Met        Status = "met"
	Borderline Status = "borderline" // the interval lies across the goal's edge
	Missed     Status = "missed"
)
