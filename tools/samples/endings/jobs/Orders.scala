package com.example.shop

import org.apache.spark.{SparkConf, SparkContext}

/** Fails in a task, in a method of its own. */
object Orders {
  def customer(line: String): String = line.split(',')(1)

  def main(arguments: Array[String]): Unit = {
    val context = new SparkContext(new SparkConf())
    context.parallelize(Seq("1,ann", "2,bo", "3", "4,cy"), 2).map(customer).collect()
    context.stop()
  }
}
