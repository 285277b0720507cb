package tally

import (
	"cmp"
	"math"
	"slices"
)

// A Bin is a value and how many trials gave it.
type Bin struct {
	Value int64 `json:"value"`
	Count int64 `json:"count"`
}

// A counter is a histogram: an array over a window of values, and a map for those outside it.
type counter struct {
	low    int64
	dense  []int64
	sparse map[int64]int64
	misses int  // distinct values that came from outside the window, since the last reset
	fixed  bool // it counts a list's length, so its window must not grow
}

const (
	minWindow  = 16      // two cache lines, so that workers' arrays do not share one
	maxWindow  = 1 << 21 // holds MaxDistinct consecutive values with room to grow
	sparseness = 8       // a window may be this many times the values known to be in it
)

// hit counts a value if it is inside the window.
func (c *counter) hit(value, count int64) bool {
	i := uint64(value - c.low)
	if i >= uint64(len(c.dense)) {
		return false
	}
	c.dense[i] += count
	return true
}

// hitAll counts values until one is outside the window, and returns that and the rest.
func (c *counter) hitAll(values []int16) []int16 {
	low, dense := c.low, c.dense
	for at, value := range values {
		i := uint64(int64(value) - low)
		if i >= uint64(len(dense)) {
			return values[at:]
		}
		dense[i]++
	}
	return nil
}

// miss counts a value from outside the window, and reports whether it is a new one.
// Up to free values may be spanned however few of them come up.
func (c *counter) miss(value, count int64, free int) bool {
	if old, ok := c.sparse[value]; ok {
		c.sparse[value] = old + count
		return false
	}
	c.misses++
	if c.widen(value, value, free) {
		c.hit(value, count)
		return true
	}
	if c.sparse == nil {
		c.sparse = map[int64]int64{}
	}
	c.sparse[value] = count
	return true
}

// widen stretches the window over low..high, unless that would leave it too empty.
func (c *counter) widen(low, high int64, free int) bool {
	downwards := low < c.low
	if len(c.dense) > 0 {
		low, high = min(low, c.low), max(high, c.low+int64(len(c.dense)-1))
	}
	reach := uint64(high - low) // right even when the signed difference overflows
	if reach < uint64(len(c.dense)) {
		return true
	}
	size := max(2*len(c.dense), minWindow) // doubling keeps the copying linear
	if size > maxWindow || reach >= uint64(min(max(free, sparseness*c.misses), maxWindow)) {
		return false
	}
	size = max(size, int(reach)+1)
	last := int64(size - 1)
	if downwards && len(c.dense) > 0 {
		low = max(high, math.MinInt64+last) - last
	}
	low = min(low, math.MaxInt64-last)

	dense := make([]int64, size)
	if len(c.dense) > 0 {
		copy(dense[c.low-low:], c.dense)
	}
	c.low, c.dense = low, dense
	for value, count := range c.sparse {
		if c.hit(value, count) {
			delete(c.sparse, value)
		}
	}
	return true
}

// all yields each value that came up, in no fixed order.
func (c *counter) all(yield func(value, count int64) bool) {
	for i, count := range c.dense {
		if count != 0 && !yield(c.low+int64(i), count) {
			return
		}
	}
	for value, count := range c.sparse {
		if !yield(value, count) {
			return
		}
	}
}

func (c *counter) distinct() int {
	n := 0
	for range c.all {
		n++
	}
	return n
}

func (c *counter) bins() []Bin {
	bins := make([]Bin, 0, c.distinct())
	for value, count := range c.all {
		bins = append(bins, Bin{value, count})
	}
	if len(c.sparse) > 0 {
		slices.SortFunc(bins, func(a, b Bin) int { return cmp.Compare(a.Value, b.Value) })
	}
	return bins
}

func (c *counter) reset() {
	clear(c.dense)
	clear(c.sparse)
	c.misses = 0
}

// Join adds two ascending lists of bins.
func Join(a, b []Bin) []Bin {
	sum := make([]Bin, 0, max(len(a), len(b)))
	for len(a) > 0 && len(b) > 0 {
		switch cmp.Compare(a[0].Value, b[0].Value) {
		case -1:
			sum, a = append(sum, a[0]), a[1:]
		case 1:
			sum, b = append(sum, b[0]), b[1:]
		default:
			sum, a, b = append(sum, Bin{a[0].Value, a[0].Count + b[0].Count}), a[1:], b[1:]
		}
	}
	return append(append(sum, a...), b...)
}

// Total adds up the counts.
func Total(bins []Bin) (total int64) {
	for _, b := range bins {
		total += b.Count
	}
	return total
}
