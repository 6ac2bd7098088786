package eval

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/cif/cif"
)

// Sweep scores every setting of a grid, like [Evaluate]. It parses each page
// once, and uses all cores however few the series are.
func Sweep(ctx context.Context, paths []string, g Grid, progress func()) ([]Point, error) {
	points, err := g.points()
	if err != nil {
		return nil, err
	}
	return points, scorePoints(ctx, paths, g.Base, points, progress)
}

// scorePoints sets the counts of each point.
func scorePoints(ctx context.Context, paths []string, base cif.Options, points []Point, progress func()) error {
	bySeries := make([][]Counts, len(points))
	for i := range points {
		bySeries[i] = make([]Counts, len(paths))
	}
	cores := runtime.GOMAXPROCS(0)
	err := eachSeries(ctx, paths, cores, progress, func(ctx context.Context, n int, s *Series) error {
		docs, err := s.documents(ctx, base)
		if err != nil {
			return err
		}
		var group errgroup.Group
		group.SetLimit(cores)
		for i := range points {
			group.Go(func() (err error) {
				bySeries[i][n], err = s.judge(docs, points[i].Options(base))
				return cmp.Or(err, ctx.Err())
			})
		}
		return group.Wait()
	})
	if err != nil {
		return err
	}
	for i := range points {
		points[i].Counts = total(bySeries[i])
	}
	return nil
}

func (s *Series) documents(ctx context.Context, opts cif.Options) ([]*cif.Document, error) {
	det, err := s.Detector(opts)
	if err != nil {
		return nil, err
	}
	docs := make([]*cif.Document, len(s.Snapshots))
	for i, snapshot := range s.Snapshots {
		docs[i], err = det.Normalize(ctx, snapshot.Capture)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", snapshot.Name, err)
		}
	}
	return docs, nil
}

func (s *Series) judge(docs []*cif.Document, opts cif.Options) (c Counts, err error) {
	det, err := s.Detector(opts)
	if err != nil {
		return c, err
	}
	var state cif.State
	for i, doc := range docs {
		var r cif.Result
		r, state = det.Judge(state, doc)
		c.Add(s.Snapshots[i].Truth, r)
	}
	return c, nil
}
