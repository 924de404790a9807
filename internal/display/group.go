package display

// groupBy gathers the items that have the same key, in the order in which the keys first come.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		place, known := places[key(item)]
		if !known {
			place = len(groups)
			places[key(item)] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}
