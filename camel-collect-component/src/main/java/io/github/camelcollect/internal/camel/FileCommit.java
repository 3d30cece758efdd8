package io.github.camelcollect.internal.camel;

import java.io.File;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.ObjectHelper;
import org.apache.camel.util.ReflectionHelper;
import org.jspecify.annotations.Nullable;

/** The insides of the on-completion that commits a consumed file. camel-file is optional, so they go by name. */
public record FileCommit(Synchronization completion) {

    /** Unlocks the file and leaves it to be read again. A rollback would move it to {@code moveFailed}. */
    public void abort(Exchange exchange) {
        call(field("processStrategy"), "abort", field("operations"), field("endpoint"), exchange, field("file"));
        freeName();
    }

    /** Has the commit act on a file that has been renamed, and lets the consumer take the next of the old name. */
    public void follow(File renamed) {
        call(field("file"), "setAbsoluteFilePath", renamed.getAbsolutePath());
        freeName();
    }

    /** With {@code doneFileName}, the done file that the commit of this exchange deletes, if any. */
    public @Nullable File doneFile(Exchange exchange) {
        Object endpoint = field("endpoint");
        boolean deletes = !(Boolean) call(endpoint, "isNoop")
                && (!sharesDoneFile()
                        || exchange.getProperty(ExchangePropertyKey.BATCH_COMPLETE, false, Boolean.class));
        return deletes ? new File((String) call(endpoint, "createDoneFileName", field("absoluteFileName"))) : null;
    }

    /** Whether one done file stands for all the files of a poll, the last of which deletes it. */
    public boolean sharesDoneFile() {
        return !String.valueOf(call(field("endpoint"), "getDoneFileName")).contains("{file:name");
    }

    /** Keeps the commit of this exchange from deleting a shared done file. */
    public static void spareDoneFile(Exchange exchange) {
        exchange.setProperty(ExchangePropertyKey.BATCH_COMPLETE, false);
    }

    private void freeName() {
        ((IdempotentRepository) call(field("endpoint"), "getInProgressRepository"))
                .remove((String) field("absoluteFileName"));
    }

    private Object field(String name) {
        try {
            return ReflectionHelper.getField(completion.getClass().getDeclaredField(name), completion);
        } catch (NoSuchFieldException e) {
            throw new RuntimeCamelException(e);
        }
    }

    private static Object call(Object owner, String name, Object... arguments) {
        Method method = Stream.<Class<?>>iterate(owner.getClass(), type -> type != null, Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(each -> each.getName().equals(name) && each.getParameterCount() == arguments.length)
                .findFirst()
                .orElseThrow();
        method.setAccessible(true);
        return ObjectHelper.invokeMethod(method, owner, arguments);
    }
}
