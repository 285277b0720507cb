// Package tally counts results. A Tally has a histogram for each word of a result,
// so adding one is an array increment a word; figures, which may join several
// measures, are counted beside them through a Joint. Tallies are whole counts, so
// they add up to the same in any order.
package tally

import (
	"math/big"
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
)

// A Tally counts the kept trials of one case, for one goroutine at a time.
type Tally struct {
	words  []counter // nil until the first result
	Kept   int64
	Layout *Layout          // nil until the first result, and once there is a tree
	tree   *branch          // in place of words, once results have differed in shape
	rows   map[string]int64 // by rowKey

	measure *ir.Measure
	figures []Figure
	terms   [][]counter // by figure, then term
	crosses []Cross     // by figure
	pairs   [][]Pair    // by figure
	free    int         // the window that any counter may have
	misses  int         // over all counters: at most the distinct values
}

// A Figure is what a tally knows of one: a term, two for a rate, or any number for a formula.
type Figure struct {
	Name   string
	Terms  int
	Powers []int // of a formula's terms, for NewPairs
	Rows   bool  // of the last figure: keep the readings of all the figures together
}

// Cross holds the sums that the covariance of a rate's terms, a and b, needs. They
// are over the trials that count for both.
type Cross struct {
	Trials int64   `json:"trials"`
	A      big.Int `json:"a"`
	B      big.Int `json:"b"`
	AB     big.Int `json:"ab"`
}

// Add adds other's sums to c.
func (c *Cross) Add(other *Cross) {
	c.Trials += other.Trials
	c.A.Add(&c.A, &other.A)
	c.B.Add(&c.B, &other.B)
	c.AB.Add(&c.AB, &other.AB)
}

// New returns an empty tally.
func New(m *ir.Measure, figures []Figure) *Tally {
	t := &Tally{measure: m, figures: figures, terms: make([][]counter, len(figures)), crosses: make([]Cross, len(figures))}
	for i, f := range figures {
		t.terms[i], t.pairs = make([]counter, f.Terms), append(t.pairs, NewPairs(f.Powers))
	}
	return t
}

// Add counts a result so many times. It allocates only when a value is new.
func (t *Tally) Add(result []int64, trials int64) error {
	words := t.words
	if len(result) != len(words) || words == nil {
		return t.addUnusual(result, trials)
	}
	for i, value := range result {
		if !words[i].hit(value, trials) {
			return t.addFrom(i, result, trials)
		}
	}
	t.Kept += trials
	return nil
}

// AddColumns counts some results that have no lists, given as a column for each word.
func (t *Tally) AddColumns(columns [][]int16) error {
	if t.words == nil {
		t.adopt(NewLayout(t.measure, make([]int64, len(columns))))
	}
	for i, column := range columns {
		c := &t.words[i]
		for column = c.hitAll(column); len(column) > 0; column = c.hitAll(column[1:]) {
			if t.miss(c, int64(column[0]), 1) {
				return t.CheckLimits()
			}
		}
	}
	t.Kept += int64(len(columns[0]))
	return nil
}

func (t *Tally) addUnusual(result []int64, trials int64) error {
	if trials == 0 {
		return nil
	}
	if t.Layout != nil || t.tree != nil {
		return t.addRagged(result, trials, 0)
	}
	t.adopt(NewLayout(t.measure, result))
	return t.addFrom(0, result, trials)
}

func (t *Tally) addFrom(first int, result []int64, trials int64) error {
	if trials == 0 {
		return nil
	}
	for i := first; i < len(result); i++ {
		c := &t.words[i]
		if c.hit(result[i], trials) {
			continue
		}
		if c.fixed {
			return t.addRagged(result, trials, i)
		}
		if t.miss(c, result[i], trials) {
			return t.CheckLimits()
		}
	}
	t.Kept += trials
	return nil
}

// miss counts a value from outside c's window, and reports whether a limit is sure to be passed.
func (t *Tally) miss(c *counter, value, count int64) (overLimit bool) {
	if c.miss(value, count, t.free) {
		t.misses++
	}
	return c.misses > MaxDistinct || t.misses > MaxOutcomes
}

func (t *Tally) adopt(l *Layout) {
	const widest, inAll = 1 << 12, 1 << 18 // cells spent on windows that may be nearly empty
	t.Layout, t.words = l, make([]counter, l.words)
	t.free = max(minWindow, min(widest, inAll/(l.words+1)))
	for _, list := range l.lists {
		t.words[list.word] = counter{low: list.length, dense: make([]int64, 1, minWindow), fixed: true}
	}
}

// Absorb moves all of other's counts into t, and leaves other empty and ready for reuse.
func (t *Tally) Absorb(other *Tally) error {
	switch {
	case other.Layout == nil && other.tree == nil:
		return nil
	case t.tree != nil, other.tree != nil, t.Layout != nil && !slices.Equal(t.Layout.lists, other.Layout.lists):
		t.loosen()
		other.loosen()
		t.absorbTree(t.tree, other.tree)
	case t.Layout == nil:
		t.adopt(other.Layout)
	}
	for key, trials := range other.rows {
		if err := t.addRow(key, trials); err != nil {
			return err
		}
	}
	clear(other.rows)
	for i := range t.words {
		t.absorb(&t.words[i], &other.words[i])
	}
	for i, terms := range t.terms {
		for j := range terms {
			t.absorb(&terms[j], &other.terms[i][j])
		}
		t.crosses[i].Add(&other.crosses[i])
		AddPairs(t.pairs[i], other.pairs[i])
		other.crosses[i], other.pairs[i] = Cross{}, NewPairs(t.figures[i].Powers)
	}
	t.Kept += other.Kept
	other.Kept, other.misses = 0, 0
	return t.CheckLimits()
}

func (t *Tally) absorb(c, other *counter) {
	if n := len(other.dense); n > 0 {
		c.widen(other.low, other.low+int64(n-1), max(t.free, 2*n))
	}
	for value, count := range other.all {
		if !c.hit(value, count) {
			t.miss(c, value, count)
		}
	}
	other.reset()
}

// named yields each counter of values, with its measure's or figure's name.
func (t *Tally) named(yield func(string, *counter) bool) {
	for _, column := range t.Columns() {
		if !yield(column.Name, t.counterOf(column)) {
			return
		}
	}
	for i, terms := range t.terms {
		for j := range terms {
			if !yield(t.figures[i].Name, &terms[j]) {
				return
			}
		}
	}
}

// CheckLimits refuses a tally that is past MaxDistinct or MaxOutcomes.
func (t *Tally) CheckLimits() error {
	room := 0
	for _, c := range t.named {
		room += len(c.dense) + len(c.sparse)
	}
	if room <= MaxDistinct {
		return nil
	}
	total := 0
	for name, c := range t.named {
		n := c.distinct()
		if n > MaxDistinct {
			return TooManyValues(name)
		}
		total += n
	}
	if total > MaxOutcomes {
		return ErrTooManyOutcomes
	}
	return nil
}

// Bins returns the values of a measure that came up, ascending.
func (t *Tally) Bins(c Column) []Bin { return t.counterOf(c).bins() }

// Figure returns the values that came up for each term of a figure, and the sums across them.
func (t *Tally) Figure(i int) (terms [][]Bin, cross *Cross, pairs []Pair) {
	for j := range t.terms[i] {
		terms = append(terms, t.terms[i][j].bins())
	}
	cross = new(Cross)
	cross.Add(&t.crosses[i])
	pairs = NewPairs(t.figures[i].Powers)
	AddPairs(pairs, t.pairs[i])
	return terms, cross, pairs
}
