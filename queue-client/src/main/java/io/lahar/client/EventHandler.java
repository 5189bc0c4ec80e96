package io.lahar.client;

/** Handles events one at a time, with effects that no transaction can roll back. */
public interface EventHandler<T> {
  void handle(Delivery<T> delivery) throws Exception;
}
