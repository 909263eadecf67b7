package berth.work;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Computes each key's value once, however many threads ask. A failure is not kept. */
public final class Memo<K, V> {
  private final Map<K, AtomicReference<V>> slots = new ConcurrentHashMap<>();

  public V get(K key, Supplier<V> compute) {
    AtomicReference<V> slot = slots.computeIfAbsent(key, k -> new AtomicReference<>());
    synchronized (slot) {
      V known = slot.get();
      V value = known == null ? compute.get() : known;
      slot.set(value);
      return value;
    }
  }
}
