// Package sim turns rules into numbers. It plays cases on all cores or solves
// them exactly ([Run], [Sweep]), and builds studies on the results: [Compare],
// [RankSettings], [Tune] and [Results.Grid]. It knows no game and draws nothing.
//
// Trials come in fixed blocks, each seeded from the run's seed, the case's program
// and the block's number, and all that is kept of them is whole counts. So counts
// do not depend on the workers, the shards or the other cases of a run, and every
// statistic is a function of the counts, worked out the same way after a run, a
// merge or a reload. docs/statistics.md gives the methods.
package sim
