import static java.util.stream.Collectors.joining;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;

/** Prints each named class that programs can use, and its public members, one a line. */
final class ListMembers {
  public static void main(String[] names) {
    for (String name : names) {
      try {
        list(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
      } catch (ClassNotFoundException missing) {
        System.err.println("There is no class " + name + ".");
      }
    }
  }

  private static void list(Class<?> type) {
    if (!Modifier.isPublic(type.getModifiers())
        || !type.getModule().isExported(type.getPackageName())) {
      return;
    }
    System.out.println(type.getName());
    for (Constructor<?> constructor : type.getConstructors()) {
      print(type, constructor, "new" + parameters(constructor));
    }
    for (Field field : type.getFields()) {
      print(type, field, field.getName() + ": " + field.getGenericType().getTypeName());
    }
    for (Method method : type.getMethods()) {
      String result = method.getGenericReturnType().getTypeName();
      print(type, method, method.getName() + parameters(method) + ": " + result);
    }
  }

  private static String parameters(Executable member) {
    String thrown = names(member.getGenericExceptionTypes());
    return "("
        + names(member.getGenericParameterTypes())
        + (member.isVarArgs() ? "...)" : ")")
        + (thrown.isEmpty() ? "" : " throws " + thrown);
  }

  private static String names(Type[] types) {
    return Arrays.stream(types).map(Type::getTypeName).collect(joining(", "));
  }

  private static void print(Class<?> type, Member member, String signature) {
    String kind = Modifier.isStatic(member.getModifiers()) ? " static " : " ";
    System.out.println(type.getName() + kind + signature);
  }
}
