package io.github.camelcollect.internal.engine;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Gives each wire name of one collector a small number, for as long as this process runs. */
public final class WireIds {
    /** The slot shared by messages that came by no wire. It sorts after every other. */
    public static final int EXTRA = 1 << 30;

    private final Map<String, Integer> ids = new ConcurrentHashMap<>();
    private final List<String> names = new CopyOnWriteArrayList<>();

    public int idOf(@Nullable String name) {
        return name == null ? EXTRA : ids.computeIfAbsent(name, this::register);
    }

    public @Nullable String nameOf(int id) {
        return id == EXTRA ? null : names.get(id);
    }

    private synchronized int register(String name) {
        names.add(name);
        return names.size() - 1;
    }
}
