package text

// Cache keeps what was used lately. When the cost of its entries passes Limit, it forgets those
// not used since the last time that happened, so it holds at most twice Limit.
type Cache[K comparable, V any] struct {
	Limit      int
	cost       int
	fresh, old map[K]costed[V]
}

type costed[V any] struct {
	value V
	cost  int
}

// Get returns the value for key, if it is still there.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	entry, ok := c.fresh[key]
	if !ok {
		if entry, ok = c.old[key]; ok {
			c.Put(key, entry.value, entry.cost)
		}
	}
	return entry.value, ok
}

// Put stores a value.
func (c *Cache[K, V]) Put(key K, value V, cost int) {
	if c.fresh == nil || c.cost > c.Limit {
		c.old, c.fresh, c.cost = c.fresh, map[K]costed[V]{}, 0
	}
	c.fresh[key] = costed[V]{value, cost}
	c.cost += cost
}
