package tally

import (
	"math/big"
	"slices"
)

// A Reading is the value of one term of a figure, for one result.
type Reading struct {
	Value  int64
	Counts bool // the result meets the term's condition
}

// A Reader fills in the reading of each term of each figure, in order.
type Reader func(result []int64, readings []Reading) error

// A Joint counts whole results on their way to a Tally, so that figures are worked
// out once for each distinct result rather than once a trial. When it is full it
// passes its counts on and starts again, so its memory is bounded.
type Joint struct {
	tally    *Tally
	read     Reader
	terms    int
	width    int     // of a result, in words
	slots    []int32 // an open-addressed table of entries' numbers, from 1
	results  []int64 // by entry, as are the next two
	readings []Reading
	counts   []int64
}

const (
	maxEntries = 1 << 16
	maxWords   = 1 << 19
)

// NewJoint returns a Joint for t's figures.
func NewJoint(t *Tally, read Reader) *Joint {
	j := &Joint{tally: t, read: read, slots: make([]int32, 64)}
	for _, f := range t.figures {
		j.terms += f.Terms
	}
	return j
}

// Add counts a result so many times.
func (j *Joint) Add(result []int64, trials int64) error {
	// The tally sees to it that every result has the same width.
	if err := j.tally.Add(result, trials); err != nil || trials == 0 {
		return err
	}
	j.width = len(result)
	if entry := *j.slot(result); entry != 0 {
		j.counts[entry-1] += trials
		return nil
	}
	return j.insert(result, trials)
}

// slot finds the result's place in the table, or the empty one where it belongs.
func (j *Joint) slot(result []int64) *int32 {
	var hash uint64
	for _, word := range result {
		hash = (hash ^ uint64(word)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	for ; ; hash++ {
		slot := &j.slots[hash&uint64(len(j.slots)-1)]
		if *slot == 0 || slices.Equal(j.result(int(*slot-1)), result) {
			return slot
		}
	}
}

func (j *Joint) result(entry int) []int64 { return j.results[entry*j.width:][:j.width] }

func (j *Joint) insert(result []int64, trials int64) error {
	if len(j.counts) == maxEntries || len(j.results) >= maxWords {
		if err := j.Flush(); err != nil {
			return err
		}
		j.forget()
	}
	first := len(j.readings)
	j.readings = slices.Grow(j.readings, j.terms)[:first+j.terms]
	if err := j.read(result, j.readings[first:]); err != nil {
		return err
	}
	j.results = append(j.results, result...)
	j.counts = append(j.counts, trials)
	*j.slot(result) = int32(len(j.counts))
	if 2*len(j.counts) > len(j.slots) {
		j.slots = make([]int32, 2*len(j.slots))
		for entry := range j.counts {
			*j.slot(j.result(entry)) = int32(entry + 1)
		}
	}
	return nil
}

func (j *Joint) forget() {
	clear(j.slots)
	j.results, j.readings, j.counts = j.results[:0], j.readings[:0], j.counts[:0]
}

// Flush brings the tally's figures up to date.
func (j *Joint) Flush() error {
	t := j.tally
	var a, b, count big.Int
	for entry, trials := range j.counts {
		if trials == 0 {
			continue
		}
		j.counts[entry] = 0
		readings := j.readings[entry*j.terms:]
		for i, terms := range t.terms {
			for k := range terms {
				c, r := &terms[k], readings[k]
				if r.Counts && !c.hit(r.Value, trials) && t.miss(c, r.Value, trials) {
					return t.CheckLimits()
				}
			}
			if len(terms) == 2 && readings[0].Counts && readings[1].Counts {
				cross := &t.crosses[i]
				cross.Trials += trials
				count.SetInt64(trials)
				cross.A.Add(&cross.A, a.Mul(a.SetInt64(readings[0].Value), &count))
				cross.AB.Add(&cross.AB, a.Mul(&a, b.SetInt64(readings[1].Value)))
				cross.B.Add(&cross.B, b.Mul(&b, &count))
			}
			readings = readings[len(terms):]
		}
	}
	return nil
}

// Retarget sends later counts to t, a new tally. The layout is the old one's, which
// the results remembered here have.
func (j *Joint) Retarget(t *Tally, layout *Layout) {
	if layout != nil {
		t.adopt(layout)
	}
	j.tally = t
}
