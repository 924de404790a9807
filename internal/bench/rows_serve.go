package main

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/masterwork/masterwork/internal/strict"
)

func latencyRow(ctx context.Context, b *bench) error {
	fmt.Println("\nlatency: what serve adds to the first token")
	for _, pair := range []struct{ client, upstream strict.Vendor }{
		{strict.Chat, strict.Chat}, {strict.Responses, strict.Responses}, {strict.Messages, strict.Messages},
		{strict.Chat, strict.Messages}, {strict.Responses, strict.Chat}, {strict.Messages, strict.Responses},
	} {
		_, err := b.throughServe(ctx, pair.upstream, []string{"-wait", "5ms"}, func(p *proxy) error {
			return b.compareFirstTokens(ctx, p, pair.client, pair.upstream)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) compareFirstTokens(ctx context.Context, p *proxy, client, upstream strict.Vendor) error {
	const warmUp = 20
	requests := warmUp + b.size(300)
	var direct, through []float64
	for n := range requests {
		alone, err := timeFirstToken(ctx, p.upstream.url, upstream, n)
		if err != nil {
			return err
		}
		proxied, err := timeFirstToken(ctx, p.url, client, n)
		if err != nil {
			return err
		}
		direct, through = append(direct, alone), append(through, proxied)
	}
	if err := p.expectCalls(2 * requests); err != nil {
		return err
	}
	added := showMedian(fmt.Sprint(client, " to ", upstream), through[warmUp:], "ms")
	added -= showMedian("  asked directly", direct[warmUp:], "ms")
	show("  added", added, "ms", "under 2", added < 2)
	return nil
}

func timeFirstToken(ctx context.Context, base string, dialect strict.Vendor, n int) (milliseconds float64, err error) {
	start := time.Now()
	err = readStream(ctx, base, dialect, n, func() { milliseconds = 1000 * time.Since(start).Seconds() })
	return milliseconds, err
}

func streamsRow(ctx context.Context, b *bench) error {
	streams := b.size(1000)
	fmt.Printf("\nstreams: %d open at once through serve\n", streams)
	u, err := b.throughServe(ctx, strict.Messages, []string{"-hold"}, func(p *proxy) error {
		return holdOpen(ctx, p, streams)
	})
	if err == nil {
		showPeak(u, 300)
	}
	return err
}

// holdOpen lets no stream end until every one has begun.
func holdOpen(ctx context.Context, p *proxy, streams int) error {
	begun := make(chan struct{}, streams)
	clients, ctx := errgroup.WithContext(ctx)
	for n := range streams {
		clients.Go(func() error {
			return readStream(ctx, p.url, dialects[n%len(dialects)], n, func() { begun <- struct{}{} })
		})
	}
	for open := range streams {
		select {
		case <-begun:
		case <-ctx.Done():
			return fmt.Errorf("only %d streams began: %w", open, context.Cause(ctx))
		}
	}
	// Counting the calls is what lets the upstream go on.
	if err := p.expectCalls(streams); err != nil {
		return err
	}
	if err := clients.Wait(); err != nil {
		return err
	}
	return p.expectCalls(0)
}

func reasoningRow(ctx context.Context, b *bench) error {
	replies := b.size(8000)
	fmt.Printf("\nreasoning: %d replies through serve, with 33 KB of it each\n", replies)
	u, err := b.throughServe(ctx, strict.Messages, []string{"-thought", "33000"}, func(p *proxy) error {
		clients, ctx := errgroup.WithContext(ctx)
		clients.SetLimit(16)
		for n := range replies {
			clients.Go(func() error { return askForCall(ctx, p.url, n) })
		}
		if err := clients.Wait(); err != nil {
			return err
		}
		return p.expectCalls(replies)
	})
	if err == nil {
		showPeak(u, 300)
	}
	return err
}
