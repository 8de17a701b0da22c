name: 数据结构
aliases: [Data Structures]
description: 线性表、树、图、查找与排序。
points:
- name: 时间复杂度
  aliases: [大O]
- name: 数组
  aliases: [顺序表, Array]
  prerequisites: [时间复杂度]
- name: 链表
  aliases: [LinkedList]
  prerequisites: [数组]
- name: 栈
  aliases: [Stack, 堆栈]
  prerequisites: [数组]
- name: 队列
  aliases: [Queue]
  prerequisites: [数组]
- name: 递归
  aliases: [Recursion]
  prerequisites: [栈]
- name: 二分查找
  aliases: [折半查找, BinarySearch]
  prerequisites: [数组]
- name: 哈希表
  aliases: [散列表, HashTable]
  prerequisites: [数组, 链表]
- name: 二叉树
  aliases: [BinaryTree]
  prerequisites: [链表, 递归]
- name: 堆
  aliases: [二叉堆, Heap]
  prerequisites: [二叉树, 数组]
- name: 图的遍历
  aliases: [图遍历]
  prerequisites: [队列, 递归]
- name: 快速排序
  aliases: [快排, QuickSort]
  prerequisites: [递归, 数组]
