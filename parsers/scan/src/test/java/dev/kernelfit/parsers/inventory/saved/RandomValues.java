package dev.kernelfit.parsers.inventory.saved;

import dev.kernelfit.core.Location;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Fills in every attribute of a value by reflection, so that one added later is filled in too. */
final class RandomValues {
  private static final int DEEPEST = 6;

  private final Random random;
  private int depth;

  RandomValues(long seed) {
    this.random = new Random(seed);
  }

  <T> T next(Class<T> type) throws ReflectiveOperationException {
    return type.cast(of(type));
  }

  private Object of(Type type) throws ReflectiveOperationException {
    if (type instanceof ParameterizedType generic) {
      return holder(generic.getRawType(), generic.getActualTypeArguments());
    }
    Class<?> plain = (Class<?>) type;
    if (plain == String.class || plain == Location.class) {
      String text =
          oneOf(List.of("a.jar!/lib", "wow!!\0/", "\"\\\n\0", "größe 😀", ""))
              + random.nextInt(1000);
      return plain == String.class
          ? text
          : oneOf(List.of(Location.parse(text), Location.of(text).member(text + "!").member("/k")));
    } else if (plain == int.class || plain == Integer.class) {
      return random.nextInt();
    } else if (plain == long.class || plain == Long.class) {
      return random.nextLong();
    } else if (plain == boolean.class || plain == Boolean.class) {
      return random.nextBoolean();
    } else if (plain.isEnum()) {
      return oneOf(List.of(plain.getEnumConstants()));
    } else if (plain == Toolkit.class) {
      return random.nextBoolean() ? oneOf(Toolkit.known()) : Toolkit.of(99, 1);
    } else if (plain == PtxVersion.class) {
      return oneOf(Toolkit.known()).ptxVersion();
    } else if (plain == Target.class) {
      return Target.parse(
          oneOf(
              List.of(
                  "sm_10",
                  "sm_90a",
                  "compute_100f",
                  "lto_86",
                  "sm_990",
                  "gfx90a:sramecc+:xnack-",
                  "gfx11-generic",
                  "amdgcnspirv")));
    }
    return immutable(plain);
  }

  private Object holder(Type kind, Type[] items) throws ReflectiveOperationException {
    int count = depth >= DEEPEST ? 0 : random.nextInt(3);
    if (kind == Optional.class) {
      return count == 0 ? Optional.empty() : Optional.of(of(items[0]));
    }
    List<Object> list = new ArrayList<>();
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      if (items.length == 2) {
        map.put(of(items[0]), of(items[1]));
      } else {
        list.add(of(items[0]));
      }
    }
    return items.length == 2 ? map : list;
  }

  /** Sets each field of the class that Immutables generated, through its builder. */
  private Object immutable(Class<?> type) throws ReflectiveOperationException {
    Class<?> generated = Class.forName(type.getPackageName() + ".Immutable" + type.getSimpleName());
    Constructor<?> constructor = builderOf(type, generated).getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    Object builder = constructor.newInstance();
    depth++;
    for (Field field : generated.getDeclaredFields()) {
      if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
        var getter = type.getDeclaredMethod(field.getName());
        Class<?> taken =
            Collection.class.isAssignableFrom(getter.getReturnType())
                ? Iterable.class
                : getter.getReturnType();
        var setter = builder.getClass().getMethod(field.getName(), taken);
        setter.setAccessible(true);
        setter.invoke(builder, of(getter.getGenericReturnType()));
      }
    }
    depth--;
    var build = builder.getClass().getMethod("build");
    build.setAccessible(true);
    return build.invoke(builder);
  }

  private static Class<?> builderOf(Class<?>... owners) {
    return Arrays.stream(owners)
        .flatMap(owner -> Arrays.stream(owner.getDeclaredClasses()))
        .filter(it -> it.getSimpleName().equals("Builder"))
        .findFirst()
        .orElseThrow();
  }

  private <T> T oneOf(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }
}
