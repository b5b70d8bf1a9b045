"""The model fields, with migrations that Django writes and applies to PostgreSQL and SQLite."""

import importlib
import io
import json
import sys
from urllib.parse import urlsplit

import django
import pytest
from django.conf import settings
from django.core import serializers
from django.core.management import call_command
from django.db import connections, models, transaction
from django.forms import modelform_factory
from django.http import JsonResponse

import sleet
from harness import assert_rising
from sleet.django import IdField, JSONEncoder

MODELS = """
from django.db import models
from sleet.django import IdField, StampField

class Customer(models.Model):
    id = IdField(primary_key=True)
    name = models.TextField(default="")

class Order(models.Model):
    id = IdField(primary_key=True, generator="order-keys")
    number = StampField(generator="orders", unique=True)
    customer = models.ForeignKey(Customer, models.CASCADE)
    watchers = models.ManyToManyField(Customer, related_name="+")
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory, postgres_server):
    root = tmp_path_factory.mktemp("site")
    (root / "shop").mkdir()
    (root / "shop/__init__.py").touch()
    (root / "shop/models.py").write_text(MODELS)
    sys.path.insert(0, str(root))
    url = urlsplit(postgres_server.url)
    settings.configure(
        INSTALLED_APPS=["shop"], DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
        SERIALIZATION_MODULES={"quoted": "sleet.django"},
        DATABASES={
            "default": {"ENGINE": "django.db.backends.postgresql", "NAME": url.path[1:],
                        "USER": url.username, "HOST": url.hostname, "PORT": url.port},
            "sqlite": {"ENGINE": "django.db.backends.sqlite3", "NAME": root / "test.db"}})
    sleet.configure(store=root / "store", worker=7)
    django.setup()
    call_command("makemigrations", "shop", verbosity=0)
    for database in settings.DATABASES:
        call_command("migrate", database=database, verbosity=0)
    assert not (root / "store").exists(), "migrating took an ID"
    sleet.create("order-keys", store=root / "store", kind="sequence", start=2**60)
    sleet.create("orders", store=root / "store", kind="stamp", prefix="SO", date_format="%Y%m%d")
    yield importlib.import_module("shop.models")
    connections.close_all()


@pytest.fixture(params=["default", "sqlite"], ids=["postgresql", "sqlite"])
def database(request, shop):
    with transaction.atomic(request.param):
        yield request.param
        transaction.set_rollback(True, request.param)


@pytest.fixture
def order(shop, database):
    customer = shop.Customer.objects.using(database).create()
    order = shop.Order.objects.using(database).create(customer=customer)
    order.watchers.add(customer)
    return shop.Order.objects.using(database).get()


def test_the_migration_names_the_field_and_its_generator_and_stays_current(shop):
    migration = open(importlib.import_module("shop.migrations.0001_initial").__file__).read()
    assert "sleet.django.IdField(primary_key=True, serialize=False)" in migration
    assert "sleet.django.IdField(generator='order-keys', primary_key=True" in migration
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
    call_command("check", fail_level="DEBUG", stdout=io.StringIO())


def test_a_field_keeps_a_default_and_editable_of_its_own_through_migrations():
    assert IdField(default=None, null=True, editable=True).deconstruct()[3] == {
        "default": None, "null": True, "editable": True}


def test_rows_get_their_keys_from_their_generators(order):
    assert sleet.decode(order.customer_id).fields["worker"] == 7
    assert order.pk >= 2**60 and order.number.startswith("SO") and len(order.number) == 16


def test_bulk_create_gives_each_object_a_key_in_order(shop, database):
    customers = shop.Customer.objects.using(database)
    made = customers.bulk_create([shop.Customer(), shop.Customer(id=None)]
                                 + [shop.Customer() for _ in range(1000)])
    assert_rising([customer.pk for customer in made[2:]])
    assert set(customers.values_list("pk", flat=True)) == {customer.pk for customer in made}
    assert customers.aggregate(count=models.Count("id")) == {"count": 1002}


def test_a_key_that_comes_back_as_text_finds_its_row(shop, database, order):
    assert shop.Order.objects.using(database).get(pk=str(order.pk)) == order


def test_forms_do_not_offer_the_key(shop):
    assert list(modelform_factory(shop.Customer, fields="__all__")().fields) == ["name"]


def test_djangos_own_serializer_writes_the_key_as_a_string(order):
    assert json.loads(serializers.serialize("json", [order]))[0]["pk"] == str(order.pk)


def test_sleets_serializer_quotes_foreign_keys_too_and_reads_them_back(database, order):
    dump = serializers.serialize("quoted", [order])
    key = str(order.customer_id)
    assert json.loads(dump)[0]["fields"] == {
        "number": order.number, "customer": key, "watchers": [key]}
    (loaded,) = serializers.deserialize("quoted", dump, using=database)
    assert (loaded.object.pk, loaded.object.customer_id) == (order.pk, order.customer_id)


def test_a_json_response_quotes_ids_and_no_other_number(shop, database, order):
    rows = list(shop.Order.objects.using(database).values("id", "customer_id"))
    response = JsonResponse({"rows": rows, "count": 1}, encoder=JSONEncoder)
    assert json.loads(response.content) == {
        "rows": [{"id": str(order.pk), "customer_id": str(order.customer_id)}], "count": 1}


@pytest.mark.parametrize("alias", ["default", "sqlite"])
def test_a_table_with_an_auto_key_moves_over_and_keeps_its_rows(shop, alias):
    def model(name, key):
        meta = type("Meta", (), {"app_label": "legacy", "db_table": "legacy"})
        return type(name + alias, (models.Model,), {"__module__": "", "Meta": meta, "id": key})

    old = model("Old", models.AutoField(primary_key=True))
    new = model("New", IdField(primary_key=True))
    with connections[alias].schema_editor() as editor:
        editor.create_model(old)
    old.objects.using(alias).create()
    with connections[alias].schema_editor() as editor:
        editor.alter_field(old, old._meta.pk, new._meta.pk)
    added = new.objects.using(alias).create()
    assert list(new.objects.using(alias).order_by("pk").values_list("pk")) == [(1,), (added.pk,)]
