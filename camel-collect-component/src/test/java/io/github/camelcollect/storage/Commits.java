package io.github.camelcollect.storage;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Lets a test decide what happens at each commit on a real database. */
final class Commits {
    /** Runs in place of a commit, and is given the real connection. */
    interface Replacement {
        void run(Connection connection) throws SQLException;
    }

    private Commits() {}

    static DataSource replaced(DataSource pool, Replacement commit) {
        return proxy(DataSource.class, (source, method, arguments) -> {
            Object result = invoke(method, pool, arguments);
            return result instanceof Connection connection ? replaced(connection, commit) : result;
        });
    }

    private static Connection replaced(Connection connection, Replacement commit) {
        return proxy(Connection.class, (proxy, method, arguments) -> {
            if (method.getName().equals("commit")) {
                commit.run(connection);
                return null;
            }
            return invoke(method, connection, arguments);
        });
    }

    private static Object invoke(Method method, Object target, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.getName().equals("equals")
                        ? proxy == arguments[0]
                        : handler.invoke(proxy, method, arguments)));
    }
}
