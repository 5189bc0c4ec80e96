package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.lahar.it.support.TestCluster;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.Test;

/** The jar needs nothing that a RegionServer lacks. */
public class CoprocessorJarTest {
  private static final Pattern BUNDLED =
      Pattern.compile("(com\\.google\\.common|org\\.apache\\.tephra|it\\.unimi|io\\.lahar)\\..*");

  @Test
  public void everyClassLoadsWithNoneOfLaharsLibrariesOnTheClassPath() throws Exception {
    ClassLoader regionServer =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (BUNDLED.matcher(name).matches()) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    try (URLClassLoader jar =
            new URLClassLoader(
                new URL[] {TestCluster.COPROCESSOR_JAR.toUri().toURL()}, regionServer);
        JarFile contents = new JarFile(TestCluster.COPROCESSOR_JAR.toFile())) {
      List<String> classes =
          contents.stream()
              .map(JarEntry::getName)
              .filter(name -> name.endsWith(".class"))
              .map(name -> name.replace(".class", "").replace('/', '.'))
              .toList();
      assertThat(classes).isNotEmpty().allMatch(name -> name.startsWith("io.lahar."));
      for (String name : classes) {
        if (!name.startsWith("io.lahar.shaded.")) {
          assertThat(Class.forName(name, true, jar).getDeclaredMethods()).isNotNull();
        }
      }
    }
  }
}
